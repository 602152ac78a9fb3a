--- Lua's conventions around a call of the core: a last table of options, and `nil, err`.
local call = {}

--- `tostring` gives the whole report. Programs should test `code`, which is stable.
---@class karl.Error
---@field code string
---@field message string
---@field hint? string
---@field file? string
---@field line? integer
---@field column? integer
---@field path? string

local reports = setmetatable({}, { __mode = "k" })

--- The `__tostring` of what `reported` made.
function call.report_of(fields)
  return reports[fields]
end

--- Puts the core's whole `text` aside, so that only the public fields are in the table.
---@param fields table
---@param class table its metatable
---@return table fields
function call.reported(fields, class)
  reports[fields], fields.text, fields._command_text = fields.text, nil, nil
  return setmetatable(fields, class)
end

local Error = { __name = "karl.Error", __tostring = call.report_of }

function Error.__concat(left, right)
  return tostring(left) .. tostring(right)
end

---@param fields table the core's report
---@return karl.Error
function call.error(fields)
  return call.reported(fields, Error)
end

--- Passes on what the core returned.
---@generic T
---@param result T?
---@param report? table
---@return T?
---@return karl.Error?
function call.finish(result, report)
  if report then
    return nil, call.error(report)
  end
  return result
end

---@param fields table
---@return table copy shallow, and without a metatable
function call.copy(fields)
  local copy = {}
  for key, value in pairs(fields) do
    copy[key] = value
  end
  return copy
end

--- A copy of the options with one set. Anything but a table goes through, for the core to refuse.
---@param options any
---@param name string
---@param value any
---@return any
function call.with_option(options, name, value)
  if options ~= nil and type(options) ~= "table" then
    return options
  end
  local copy = call.copy(options or {})
  copy[name] = value
  return copy
end

return call
