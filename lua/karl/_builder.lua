--- Rules from data. This only describes them; the core checks and builds them (lang/builder.h).
local call = require("karl._call")
local core = require("karl._core")
local rules = require("karl._rules")

local builder = {}

--- One test inside `pods(...)` or `nodes(...)`.
---@class karl.Selector
---@field package _plain table
local Selector = { __name = "karl.Selector" }

--- What a rule is about.
---@class karl.Target
---@field package _plain table[]
local Target = { __name = "karl.Target" }

--- A label's key. Its methods give the tests of that label.
---@class karl.Label
---@field package _plain { key: string }
local Label = { __name = "karl.Label" }
Label.__index = Label

---@alias karl.SelectorLike karl.Selector|table<string, string|string[]>

--- What the core takes for a selector or a label. Anything else goes through.
---@param value any
---@return any
local function plain(value)
  local class = getmetatable(value)
  return (class == Selector or class == Label) and value._plain or value
end

---@param test string
---@param key? string
---@param values? any[]
---@return karl.Selector
local function selector(test, key, values)
  return setmetatable({ _plain = { test = test, key = key, values = values } }, Selector)
end

--- The workload's own selector.
builder.SELF = selector("self")
--- Every pod or namespace; to `tolerate`, every taint.
builder.ALL = selector("all")
--- No pod or node.
builder.NONE = selector("none")

--- Takes values, or one list of them. A nil among them must be refused, so it stays as a gap.
---@param ... any
---@return any[]
local function values_of(...)
  local count, values = select("#", ...), { ... }
  if count == 1 and type(values[1]) == "table" then
    return values[1]
  elseif count > 0 and values[count] == nil then
    values[count + 1] = ""
  end
  return values
end

--- `key in [values]`.
---@param ... string|string[]
---@return karl.Selector
function Label:is_in(...)
  return selector("is_in", self._plain.key, values_of(...))
end

--- `key not in [values]`, which also holds where the label is missing.
---@param ... string|string[]
---@return karl.Selector
function Label:not_in(...)
  return selector("not_in", self._plain.key, values_of(...))
end

--- `has key`.
---@return karl.Selector
function Label:exists()
  return selector("exists", self._plain.key)
end

--- `not has key`.
---@return karl.Selector
function Label:missing()
  return selector("missing", self._plain.key)
end

--- `key > bound`, for nodes.
---@param bound integer
---@return karl.Selector
function Label:gt(bound)
  return selector("gt", self._plain.key, { bound })
end

--- `key < bound`, for nodes.
---@param bound integer
---@return karl.Selector
function Label:lt(bound)
  return selector("lt", self._plain.key, { bound })
end

--- The label `key`, to test, or to pass as `on`. The key "@name" is a node's name.
---@param key string
---@return karl.Label
function builder.label(key)
  return setmetatable({ _plain = { test = "label", key = key } }, Label)
end

--- Mappings are copied, so that a later change to one does not reach the rule.
---@param value any
---@return table
local function describe(value)
  if getmetatable(value) == Selector or getmetatable(value) == Label then
    return value._plain
  elseif getmetatable(value) == Target then
    return { labels = value._plain } -- a list, which the core refuses as such
  elseif type(value) ~= "table" or getmetatable(value) then
    return { labels = value }
  end
  return { labels = call.copy(value) }
end

---@param list any[]
---@param count integer
---@return table[]
local function describe_all(list, count)
  local described = {}
  for index = 1, count do
    described[index] = describe(list[index])
  end
  return described
end

---@param name string
---@return fun(...: karl.SelectorLike): karl.Target
local function target_named(name)
  return function(...)
    local selectors = describe_all({ ... }, select("#", ...))
    return setmetatable({ _plain = { { target = name, selectors = selectors } } }, Target)
  end
end

--- The pods that match every selector. In a mapping, a string means `=` and a list `in`.
builder.pods = target_named("pods")
--- The nodes that match every selector.
builder.nodes = target_named("nodes")

---@param target any
---@return table[]
local function targets_of(target)
  return getmetatable(target) == Target and target._plain or { { other = target } }
end

--- `nodes(...) or nodes(...)`, for `require`.
---@param ... karl.Target
---@return karl.Target
function builder.any_of(...)
  local alternatives = {}
  for index = 1, select("#", ...) do
    for _, target in ipairs(targets_of((select(index, ...)))) do
      alternatives[#alternatives + 1] = target
    end
  end
  return setmetatable({ _plain = alternatives }, Target)
end

---@class karl.RuleOptions
---@field on? string|karl.Label
---@field weight? integer
---@field max_skew? integer
---@field min_domains? integer
---@field namespaces? string[]
---@field namespace_selector? karl.SelectorLike|karl.SelectorLike[]
---@field match_label_keys? string[]
---@field mismatch_label_keys? string[]
---@field node_affinity_policy? string
---@field node_taints_policy? string

---@param options any
---@return any
local function describe_options(options)
  if type(options) ~= "table" then
    return options
  end
  local described, given = {}, options.namespace_selector
  for name, value in pairs(options) do
    described[name] = plain(value)
  end
  if given ~= nil then
    local several = type(given) == "table" and given[1] ~= nil and given or { given }
    described.namespace_selector = describe_all(several, #several)
  end
  return described
end

---@param verb string
---@param targets table[]
---@param options any
---@return karl.Rule?
---@return karl.Error?
local function build(verb, targets, options)
  local text, report =
    core.build({ verb = verb, targets = targets, options = describe_options(options) })
  return call.finish(text and rules.rule_of(text), report)
end

---@param verb string
---@return fun(target: karl.Target, options?: karl.RuleOptions): karl.Rule?, karl.Error?
local function verb_named(verb)
  return function(target, options)
    return build(verb, targets_of(target), options)
  end
end

builder.require = verb_named("require")
builder.prefer = verb_named("prefer")
builder.avoid = verb_named("avoid")
builder.repel = verb_named("repel")
builder.select = verb_named("select")
builder.spread = verb_named("spread")
builder.balance = verb_named("balance")

--- `TOLERATE` one taint, or with `ALL` every taint. No `value` or `effect` means any.
---@param key string|karl.Selector
---@param value? string
---@param options? { effect?: string, seconds?: integer }
---@return karl.Rule?
---@return karl.Error?
---@overload fun(key: string|karl.Selector, options: table): karl.Rule?, karl.Error?
function builder.tolerate(key, value, options)
  if type(value) == "table" and options == nil then
    value, options = nil, value
  end
  return build("tolerate", { { target = "taints", key = plain(key), value = value } }, options)
end

return builder
