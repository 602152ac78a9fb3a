--- Reads a cluster and questions about it as JSON, and prints each answer on a line.
local json = require("cjson")
local karl = require("karl")

local given = json.decode(io.read("*a"))
local cluster = assert(karl.Cluster(given.cluster))
for _, question in ipairs(given.questions) do
  local method, argument, options = question[1], question[2], question[3]
  local answer
  if argument == json.null then
    answer = assert(cluster[method](cluster))
  else
    answer = assert(cluster[method](cluster, argument, options))
  end
  print(json.encode(answer))
end
