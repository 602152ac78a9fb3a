--- Kubernetes pod placement, one line a rule. On bad input a function returns `nil, err`.
local call = require("karl._call")
local core = require("karl._core")
local rules = require("karl._rules")

local check_options, finish = call.check_options, call.finish

local karl = { version = core.VERSION, parse = rules.parse }

karl.Cluster = require("karl._cluster").Cluster
require("karl._questions") -- more methods of a cluster

for _, part in ipairs({ "karl._builder", "karl._manifests", "karl._edit", "karl._lint" }) do
  for name, value in pairs((require(part))) do
    karl[name] = value
  end
end

---@class karl.CompileOptions
---@field labels? table<string, string> what `self` means
---@field match_labels? boolean put `key=value` in `matchLabels`

---@class karl.YamlOptions: karl.CompileOptions
---@field bare? boolean give only the affinity

---@class karl.JsonOptions: karl.YamlOptions
---@field indent? integer spaces a level; without it the JSON is compact

local COMPILE_OPTIONS = call.option_names("labels", "match_labels")
local YAML_OPTIONS = call.option_names("labels", "match_labels", "bare")
local JSON_OPTIONS = call.option_names("labels", "match_labels", "bare", "indent")

--- The pod-spec fragment that the rules stand for.
---@param source karl.RulesLike
---@param options? karl.CompileOptions
---@return table? fragment
---@return karl.Error? err
function karl.compile(source, options)
  local given, err = check_options(options, COMPILE_OPTIONS)
  if not given then
    return nil, err
  end
  return finish(core.compile(source, given.labels, given.match_labels))
end

--- Like `compile`, but only the value of `affinity`. A rule for another field is an error.
---@param source karl.RulesLike
---@param options? karl.CompileOptions
---@return table? affinity
---@return karl.Error? err
function karl.affinity(source, options)
  local given, err = check_options(options, COMPILE_OPTIONS)
  if not given then
    return nil, err
  end
  return finish(core.affinity(source, given.labels, given.match_labels))
end

---@param source karl.RulesLike
---@param options? karl.JsonOptions
---@return string? json
---@return karl.Error? err
function karl.to_json(source, options)
  local given, err = check_options(options, JSON_OPTIONS)
  if not given then
    return nil, err
  end
  return finish(core.to_json(source, given.labels, given.match_labels, given.bare, given.indent))
end

---@param source karl.RulesLike
---@param options? karl.YamlOptions
---@return string? yaml
---@return karl.Error? err
function karl.to_yaml(source, options)
  local given, err = check_options(options, YAML_OPTIONS)
  if not given then
    return nil, err
  end
  return finish(core.to_yaml(source, given.labels, given.match_labels, given.bare))
end

return karl
