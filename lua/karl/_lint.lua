--- Finds placement mistakes.
local call = require("karl._call")
local handle_of = require("karl._cluster").handle_of
local core = require("karl._core")

local lint = {}

---@class karl.LintOptions: karl.Choice
---@field rules? karl.RulesLike added to each workload first
---@field replicas? integer overrides each workload's count
---@field cluster? karl.Cluster adds the checks that need one
---@field inventory? karl.Source a Plan's VMs, from `kubectl mtv get inventory vms -o json`
---@field namespace? string for workloads that name none
---@field labels? table<string, string> the pod labels of bare rules, and what `self` means
---@field ignore? string|string[] codes to leave out
---@field threads? integer to spread the workloads over; the findings are the same
---@field progress? fun(stage: string, done: integer, total: integer) its error stops the work

--- One mistake. `tostring` gives the whole report. Programs should test `code` and `severity`.
---@class karl.Finding
---@field code string
---@field severity "error"|"warning"|"note"
---@field message string
---@field hint? string
---@field fix? string a rule to write in place of the faulty one or, for a toleration, beside it
---@field file? string
---@field line? integer
---@field column? integer
---@field end_line? integer
---@field end_column? integer just past the last character that the finding is about
---@field path? string
---@field kind? string
---@field name? string
---@field namespace? string
---@field at? string
---@field template? string the chart's template that the workload was rendered from

local Finding = { __name = "karl.Finding", __tostring = call.report_of }

--- The mistakes in rules, or in each workload of a source.
---@param source_or_rules karl.Source|karl.RulesLike
---@param options? karl.LintOptions
---@return karl.Finding[]?
---@return karl.Error?
function lint.lint(source_or_rules, options)
  local cluster = type(options) == "table" and handle_of(options.cluster) or nil
  local findings, report = core.lint(source_or_rules, call.with_option(options, "cluster", cluster))
  for _, finding in ipairs(findings or {}) do
    call.reported(finding, Finding)
  end
  return call.finish(findings, report)
end

return lint
