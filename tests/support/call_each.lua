--- Usage: call_each.lua FUNCTION
--- Calls `karl[FUNCTION]` with each line's JSON list of arguments, and prints each result as JSON.
local json = require("dkjson")
local karl = require("karl")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

--- dkjson would round large integers, and write the empty selector as a list.
local function encode(value)
  if type(value) == "number" and value % 1 == 0 then
    return ("%d"):format(value)
  elseif type(value) ~= "table" then
    return json.encode(value)
  end
  local parts = {}
  if #value > 0 then
    for index, item in ipairs(value) do
      parts[index] = encode(item)
    end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do
    parts[#parts + 1] = json.quotestring(key) .. ":" .. encode(item)
  end
  return "{" .. table.concat(parts, ",") .. "}"
end

for line in io.lines() do
  local arguments = json.decode(line, 1, nil, nil)
  local result, err = karl[arg[1]](unpack(arguments))
  print(encode(err and { error = err } or result))
end
