-- Renders a Deployment for each service of a table:
--   luajit examples/nginx/render.lua | kubectl apply -f -
local karl = require("karl")

---@param app string
---@return karl.Rule
local function near(app)
  return assert(karl.prefer(karl.pods({ app = app }), { on = "node" }))
end

---@param pool string
---@return karl.Rule
local function dedicated(pool)
  return assert(karl.tolerate("dedicated", pool, { effect = "NoSchedule" }))
end

local SERVICES = {
  { name = "web", replicas = 3, rules = "SPREAD pods(self) on zone; REPEL pods(self) on node" },
  { name = "cache", replicas = 2, rules = near("web") },
  { name = "db", replicas = 2, rules = { "SELECT nodes(disk=ssd)", dedicated("db") } },
}

local DEPLOYMENT = [[
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: $name
spec:
  replicas: $replicas
  selector:
    matchLabels:
      app: $name
  template:
    metadata:
      labels:
        app: $name
    spec:
      containers:
      - name: $name
        image: example.com/$name:1
]]

-- Nothing is printed unless every service is sound, so that half a set is never applied.
local manifests = {}
for index, service in ipairs(SERVICES) do
  local manifest, err = karl.apply((DEPLOYMENT:gsub("%$(%a+)", service)), service.rules)
  if not manifest then
    io.stderr:write(service.name, ": ", tostring(err), "\n")
    os.exit(1)
  end
  manifests[index] = manifest
end
io.write(table.concat(manifests))
