--- Kubernetes pod placement, one line a rule. On bad input a function returns `nil, err`.
local call = require("karl._call")
local core = require("karl._core")
local rules = require("karl._rules")

local finish = call.finish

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

--- The pod-spec fragment that the rules stand for.
---@param source karl.RulesLike
---@param options? karl.CompileOptions
---@return table? fragment
---@return karl.Error? err
function karl.compile(source, options)
  return finish(core.compile(source, options))
end

--- Like `compile`, but only the value of `affinity`. A rule for another field is an error.
---@param source karl.RulesLike
---@param options? karl.CompileOptions
---@return table? affinity
---@return karl.Error? err
function karl.affinity(source, options)
  return finish(core.affinity(source, options))
end

---@param source karl.RulesLike
---@param options? karl.JsonOptions
---@return string? json
---@return karl.Error? err
function karl.to_json(source, options)
  return finish(core.to_json(source, options))
end

---@param source karl.RulesLike
---@param options? karl.YamlOptions
---@return string? yaml
---@return karl.Error? err
function karl.to_yaml(source, options)
  return finish(core.to_yaml(source, options))
end

return karl
