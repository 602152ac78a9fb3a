--- Manifests in, rules out.
local call = require("karl._call")
local core = require("karl._core")
local rules = require("karl._rules")

local manifests = {}

--- YAML or JSON text, a decoded object, or a list of these.
---@alias karl.Source string|table

---@class karl.Choice
---@field name? string picks the object: "web" or "Deployment/web"
---@field at? string picks the place in it: "target", "convertor" or a JSON Pointer

---@class karl.EquivalentOptions: karl.Choice
---@field labels? table<string, string> what `self` means; else the workload on the other side

--- One placement in a source. It has either `rules` or `error`.
---@class karl.Workload
---@field kind? string
---@field name? string
---@field namespace? string
---@field at string
---@field labels table<string, string>
---@field replicas? integer nil for a DaemonSet, and where it is unknown
---@field rules? karl.Rules
---@field error? karl.Error

--- The rules of one workload, pod spec, fragment or bare affinity.
---@param source karl.Source
---@param options? karl.Choice
---@return karl.Rules?
---@return karl.Error?
function manifests.decompile(source, options)
  return rules.rules_of(core.decompile(source, options))
end

--- Each placement in the source. A bad one has an `error`, and does not hide the others.
---@param source karl.Source
---@param options? karl.Choice
---@return karl.Workload[]?
---@return karl.Error?
function manifests.workloads(source, options)
  local found, report = core.workloads(source, options)
  for _, workload in ipairs(found or {}) do
    workload.rules, workload.error = rules.rules_of(workload.rules, workload.error)
  end
  return call.finish(found, report)
end

--- Whether two placements, as rules or sources, differ only in how they are written.
---@param a karl.RulesLike|karl.Source
---@param b karl.RulesLike|karl.Source
---@param options? karl.EquivalentOptions
---@return boolean?
---@return karl.Error?
function manifests.equivalent(a, b, options)
  return call.finish(core.equivalent(a, b, options))
end

--- How one workload's placement differs.
---@class karl.Change
---@field action "create"|"update"|"delete"|"move"|"unreadable"
---@field workload? string such as "shop/Deployment/web"
---@field kind? string
---@field name? string
---@field namespace? string
---@field at string
---@field removed karl.Rules
---@field added karl.Rules
---@field old_error? karl.Error
---@field error? karl.Error why the new side can't be read as rules

--- A change for each workload whose placement differs by more than its spelling.
---@param old karl.Source
---@param new karl.Source
---@return karl.Change[]?
---@return karl.Error?
function manifests.diff(old, new)
  local changes, report = core.diff(old, new, nil)
  for _, change in ipairs(changes or {}) do
    change.removed, change.added = rules.rules_of(change.removed), rules.rules_of(change.added)
    change.old_error = change.old_error and call.error(change.old_error)
    change.error = change.error and call.error(change.error)
  end
  return call.finish(changes, report)
end

return manifests
