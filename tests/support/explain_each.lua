--- Each line is a JSON object: a release as `kubernetes`, and `objects` and `pod` as text.
--- Prints what `explain` says of each, as JSON.
local json = require("dkjson")
local karl = require("karl")

--- dkjson asks this how to write what it does not know.
local function write_null(_, value)
  return value == karl.null and "null"
end

for line in io.lines() do
  local given = json.decode(line)
  local cluster = assert(karl.Cluster(given.objects, { kubernetes = given.kubernetes }))
  print(json.encode(assert(cluster:explain(given.pod)), { exception = write_null }))
end
