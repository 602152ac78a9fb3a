--- Changes the placement in a manifest.
local call = require("karl._call")
local core = require("karl._core")

local edit = {}

--- A null in a merge patch. It equals `cjson.null` and `ngx.null`.
edit.null = core.null

---@class karl.EditOptions: karl.Choice, karl.CompileOptions
---@field mode? "add"|"replace"|"remove"|"default"
---@field namespace? string to a policy, that of an object that names none

---@class karl.PatchOptions: karl.EditOptions
---@field format? "json"|"merge"

--- A proxy is copied as the core reads it, through `__pairs`, which LuaJIT's `pairs` ignores.
---@param original table
---@return table
local function copy_of(original)
  local metatable = getmetatable(original)
  local own_pairs = type(metatable) == "table" and metatable.__pairs
  local copy = {}
  for key, value in (own_pairs or pairs)(original) do
    copy[key] = value
  end
  -- JSON libraries mark lists with a metatable.
  return setmetatable(copy, not own_pairs and type(metatable) == "table" and metatable or nil)
end

--- Carries out the core's steps on copies of the tables that they pass through.
---@param manifest table
---@param steps { op: string, path: (string|integer)[], value: any }[]
---@return table
local function patched(manifest, steps)
  local top = { copy_of(manifest) }
  local is_copy = { [top[1]] = true }
  for _, step in ipairs(steps) do
    local container, last = top, 1
    for _, key in ipairs(step.path) do
      if not is_copy[container[last]] then
        container[last] = copy_of(container[last])
        is_copy[container[last]] = true
      end
      container, last = container[last], type(key) == "number" and key + 1 or key
    end
    if type(last) == "string" or step.op == "replace" then
      container[last] = step.value
    elseif step.op == "add" then
      table.insert(container, last, step.value)
    else
      table.remove(container, last)
    end
  end
  return top[1]
end

--- The manifest with the rules added, replaced or removed. The argument is never changed.
--- Text gives text, and a table gives a table that shares its untouched parts.
--- Plain rules edit one workload, and a policy each that matches.
---@generic T: karl.Source
---@param manifest T
---@param rules karl.RulesLike
---@param options? karl.EditOptions
---@return T?
---@return karl.Error?
function edit.apply(manifest, rules, options)
  local result, report = core.apply(manifest, rules, call.with_option(options, "as_saved", true))
  return call.finish(type(result) == "table" and patched(manifest, result) or result, report)
end

--- The edit that `apply` makes, as a patch of the workload's object: a JSON Patch (RFC 6902), or
--- with `format = "merge"` a merge patch (RFC 7386).
---@param manifest karl.Source
---@param rules karl.RulesLike
---@param options? karl.PatchOptions
---@return table?
---@return karl.Error?
function edit.patch(manifest, rules, options)
  return call.finish(core.patch(manifest, rules, options))
end

return edit
