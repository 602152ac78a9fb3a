--- Rules as values.
---
--- A rule is a list of its one canonical text, and rules are a list of those, so the core reads
--- both as it reads any list of texts.
local call = require("karl._call")
local core = require("karl._core")

local rules = {}

--- One valid rule. `tostring` gives its canonical text.
---@class karl.Rule
---@operator add(karl.RulesLike): karl.Rules
local Rule = { __name = "karl.Rule" }

--- A list of rules, not to be changed. `tostring` gives their canonical text, one a line.
---@class karl.Rules
---@field [integer] karl.Rule
---@operator add(karl.RulesLike): karl.Rules
local Rules = { __name = "karl.Rules" }

---@alias karl.RulesLike string|karl.Rule|karl.Rules|karl.RulesLike[]

---@param text string canonical
---@return karl.Rule
function rules.rule_of(text)
  return setmetatable({ text }, Rule)
end

--- Wraps what the core returned.
---@param texts? string[] canonical
---@param report? table
---@return karl.Rules?
---@return karl.Error?
function rules.rules_of(texts, report)
  if not texts then
    return call.finish(nil, report)
  end
  local list = {}
  for index, text in ipairs(texts) do
    list[index] = rules.rule_of(text)
  end
  return setmetatable(list, Rules)
end

--- The rules in `text`, checked as far as they can be without knowing what `self` means.
---@param text karl.RulesLike
---@return karl.Rules?
---@return karl.Error?
function rules.parse(text)
  return rules.rules_of(core.parse(text, false))
end

--- The same rules with each hard one turned into a preference.
---@param self karl.Rule|karl.Rules
---@return karl.Rules?
---@return karl.Error?
local function relax(self)
  return rules.rules_of(core.parse(self, true))
end

--- An operator gives only one value, so it raises on bad input.
---@param operand karl.RulesLike
---@return karl.Rule[]
local function list_of(operand)
  if getmetatable(operand) == Rule then
    return { operand }
  elseif getmetatable(operand) == Rules then
    return operand --[[@as karl.Rules]]
  end
  local parsed, err = rules.parse(operand)
  return parsed or error(err)
end

---@param left karl.RulesLike
---@param right karl.RulesLike
---@return karl.Rules
local function add(left, right)
  local sum = {}
  for _, list in ipairs({ list_of(left), list_of(right) }) do
    for _, rule in ipairs(list) do
      sum[#sum + 1] = rule
    end
  end
  return setmetatable(sum, Rules)
end

---@param left table
---@param right table
---@return boolean
local function equal(left, right)
  return getmetatable(left) == getmetatable(right) and tostring(left) == tostring(right)
end

for _, class in ipairs({ Rule, Rules }) do
  class.__index = { relax = relax }
  class.__add = add
  class.__eq = equal
end

function Rule.__tostring(rule)
  return rule[1]
end

function Rules.__tostring(list)
  local texts = {}
  for index, rule in ipairs(list) do
    texts[index] = tostring(rule)
  end
  return table.concat(texts, "\n")
end

return rules
