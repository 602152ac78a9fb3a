--- Each line is a JSON object: `objects` as text, and a release to `deploy` or a node to `drain`.
--- Prints the answer to each and how many runs failed, as JSON.
local json = require("dkjson")
local karl = require("karl")

for line in io.lines() do
  local given = json.decode(line)
  local cluster = assert(karl.Cluster(given.objects))
  if given.deploy then
    local report = assert(cluster:deploy(given.deploy))
    print(json.encode({ report.ok, report.failed_runs }))
  else
    local report = assert(cluster:drain(given.drain))
    print(json.encode({ report.survives, report.failed_runs }))
  end
end
