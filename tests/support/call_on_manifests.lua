--- Usage: call_on_manifests.lua FUNCTION FORM
--- Each line is a JSON list of a manifest in hexadecimal and more arguments. Calls `karl[FUNCTION]`
--- with the manifest as "text", or as the table that "dkjson" or "cjson" decodes from it.
local json = require("dkjson")
local karl = require("karl")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local FORMS = {
  text = tostring,
  dkjson = function(text)
    return (json.decode(text, 1, karl.null))
  end,
  cjson = function(text)
    return require("cjson").decode(text)
  end,
}

local function from_hex(hex)
  return (hex:gsub("..", function(pair)
    return string.char(tonumber(pair, 16))
  end))
end

local function to_hex(text)
  return (text:gsub(".", function(byte)
    return ("%02x"):format(byte:byte())
  end))
end

--- What dkjson can write, with every empty table as a list.
local function plain(value)
  if value == karl.null then
    return json.null
  elseif type(value) ~= "table" then
    return value
  end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = plain(item)
  end
  return copy
end

for line in io.lines() do
  local arguments = json.decode(line, 1, nil, nil)
  arguments[1] = FORMS[arg[2]](from_hex(arguments[1]))
  local result, err = karl[arg[1]](unpack(arguments))
  if err then
    result = { error = { code = err.code, line = err.line, path = err.path, text = tostring(err) } }
  elseif arg[1] == "decompile" then
    result = tostring(result)
  elseif type(result) == "string" then
    result = to_hex(result)
  end
  print(json.encode(plain(result)))
end
