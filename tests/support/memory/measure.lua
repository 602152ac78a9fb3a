--- Usage: measure.lua repeat|starve|leak CALLS, or measure.lua names|peak
--- As measure.py. `peak` gives the most that the heap grows while Lua is left to collect by itself.
local core = require("karl._core")
local json = require("dkjson")
local karl = require("karl")
local probe = require("probe")
local webhook = require("karl.webhook")

local RULE = "AVOID pods(app=web) on node"
local LONG_RULE = "SELECT nodes(a=b) #" .. ("x"):rep(9000)
local NODE = '{"kind": "Node", "metadata": {"name": "n", "labels": {"a": "b"}}}'
local POD = { kind = "Pod", spec = { containers = {}, nodeSelector = { a = "b" } } }
local WEB = {
  kind = "Deployment",
  metadata = { name = "web" },
  spec = { template = { metadata = { labels = { app = "web" } }, spec = { containers = {} } } },
}
local REVIEW =
  '{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {"uid": "1"}}'
local RULES = karl.parse(RULE)
local CLUSTER = karl.Cluster.generate({ nodes_per_zone = 2 }):place(RULE).cluster
local BROKEN = setmetatable({}, { __pairs = error })
local FILE = io.tmpfile()
FILE:write(NODE)

local function load_file()
  FILE:seek("set")
  return karl.Cluster(FILE, { progress = type })
end

local newest = CLUSTER

local function extend_line()
  newest = newest:add() or newest
  return newest
end

-- Each is a function and its arguments.
local GOOD = {
  { karl.compile, RULES },
  { karl.compile, { LONG_RULE, "TOLERATE taints(k:NoExecute) seconds=1000" } },
  { karl.affinity, "AVOID pods(self) on node", { labels = { app = "web" } } },
  { karl.to_json, RULE },
  { karl.to_yaml, "SELECT nodes(a=b)" },
  { karl.parse, RULE },
  { karl.select, karl.nodes({ a = "b" }) },
  { function() return core.format(RULE, false, false) end },
  { karl.lint, "SELECT nodes(a=c)", { cluster = CLUSTER } },
  { karl.decompile, POD },
  { karl.workloads, POD },
  { karl.equivalent, RULE, RULES },
  { karl.diff, POD, "nodeSelector: {a: 1}" },
  { karl.apply, "nodeSelector: {}", "SELECT nodes(a=b)" },
  { karl.apply, POD, "SELECT nodes(c=d)" },
  { function() return core.apply_files({ "kind: Pod", "a: [" }, "SELECT nodes(a=b)", {}) end },
  { karl.patch, POD, "SELECT nodes(a=b)", { mode = "remove", format = "merge" } },
  { webhook.review, REVIEW },
  { function() return core.webhook({ policy = RULE }) end },
  { load_file },
  { extend_line },
  { function() return core.krm_config("{kind: ResourceList, functionConfig: {a: b}}") end },
  { function() return core.krm_report("kind: ResourceList", { { message = "a" } }) end },
  { function() return core.cluster_kinds(true) end },
  { function() return core.names_workload("deploy/web") end },
  { function() return core.cluster_snapshot("Node", '{"items": [{}]}') end },
  { karl.Cluster.generate, { nodes_per_zone = 1 } },
  { CLUSTER.label, CLUSTER, "node-1", "a=b" },
  { CLUSTER.to_dict, CLUSTER },
  { function() return core.cluster_overview(core.cluster_generate({}), "@workload") end },
  { function() return not core.cluster_has_pod(core.cluster_generate({}), "default/web-0") end },
  { CLUSTER.explain, CLUSTER, RULE },
  { CLUSTER.place, CLUSTER, RULE },
  { CLUSTER.capacity, CLUSTER, RULE, { limit = 1 } },
  { CLUSTER.deploy, CLUSTER, WEB, { runs = 2 } },
  { CLUSTER.rollout, CLUSTER, WEB, { runs = 1 } },
  { CLUSTER.drain, CLUSTER, "node-1" },
  { CLUSTER.violations, CLUSTER },
  { CLUSTER.suggest, CLUSTER, RULE },
  { CLUSTER.grow, CLUSTER, RULE },
  { CLUSTER.shrink, CLUSTER, "node-1" },
}
local BAD = {
  { karl.compile, "AVOID pods(a=b) on zoen" },
  { karl.compile, { LONG_RULE, print, io.stdout } },
  { pcall, karl.compile, { LONG_RULE, BROKEN } },
  { karl.decompile, "a: [" },
  { karl.apply, POD, RULE, { name = "absent" } },
  { karl.lint, RULE, { cluster = CLUSTER, replicas = -1 } },
  { CLUSTER.add, CLUSTER, '{"kind": "Node"' },
  { CLUSTER.cordon, CLUSTER, "node-9" },
  { pcall, CLUSTER.violations, CLUSTER, { progress = error } },
}

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local function make(call)
  return call[1](unpack(call, 2))
end

local function usage()
  -- What has a finalizer, or is the key of a weak table, takes more than one cycle to go.
  for _ = 1, 20 do
    collectgarbage()
  end
  return { heap = probe.heap_bytes(), lua = collectgarbage("count") * 1024 }
end

local actions, kept = {}, {}

actions["repeat"] = function(call, is_good)
  local result, err = make(call)
  assert((result and true or false) == is_good, err)
end

function actions.leak(call)
  local result = make(call)
  kept[#kept + 1] = getmetatable(result) == getmetatable(CLUSTER) and result or nil
end

function actions.starve(call)
  local function attempt()
    return make(call)
  end
  local allowed = 0
  repeat
    local was_refused, has_returned, result, err = probe.call_with_allocations(allowed, attempt)
    assert(has_returned or tostring(result):match("not enough memory"), result)
    assert(was_refused or type(err) ~= "table" or err.code ~= "out-of-memory")
    allowed = allowed + 1
  until not was_refused
end

local function growth(action, count)
  local function run(rounds)
    for _ = 1, rounds do
      for _, call in ipairs(GOOD) do
        action(call, true)
      end
      for _, call in ipairs(BAD) do
        action(call, false)
      end
    end
  end
  local rounds = math.ceil(count / (#GOOD + #BAD))
  run(2 + math.floor(rounds / 100))
  local before = usage()
  run(rounds)
  local after = usage()
  return { heap = after.heap - before.heap, lua = after.lua - before.lua }
end

local function names()
  local reached = {}
  for name, original in pairs(core) do
    if type(original) == "function" then
      core[name] = function(...)
        reached[#reached + 1] = name
        core[name] = original
        return original(...)
      end
    end
  end
  growth(make, 1)
  return reached
end

local function peak()
  -- The more that Lua holds, the rarer its own cycles are.
  for index = 1, 50000 do
    kept[index] = {}
  end
  local cluster = karl.Cluster.generate({ nodes_per_zone = 2000 })
  local text = { ("#"):rep(500000), BROKEN }
  local start, most = usage().heap, 0
  for _ = 1, 1000 do
    cluster = cluster:cordon("node-0001")
    assert(not pcall(karl.compile, text))
    most = math.max(most, probe.heap_bytes() - start)
  end
  return most
end

-- Traces are memory too, and LuaJIT goes on making them for a long time.
local jit = rawget(_G, "jit")
if jit then
  jit.off()
end
local report = ({ names = names, peak = peak })[arg[1]] or growth
print(json.encode(report(actions[arg[1]], tonumber(arg[2] or "0"))))
