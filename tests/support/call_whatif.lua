--- Each line is a JSON list: a cluster's objects, a what-if's name, and that method's arguments.
--- Prints each report as JSON.
local json = require("dkjson")
local karl = require("karl")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

--- dkjson asks this how to write what it does not know.
local function write_null(_, value)
  return value == karl.null and "null"
end

for line in io.lines() do
  local call = json.decode(line, 1, nil, nil)
  local cluster = assert(karl.Cluster(call[1]))
  local report = assert(cluster[call[2]](cluster, unpack(call, 3)))
  print(json.encode(report, { exception = write_null }))
end
