--- The cluster cases that both bindings run, and what only Lua has.
local json = require("dkjson")
local karl = require("karl")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local function run(steps)
  local result, err
  for _, step in ipairs(steps) do
    local arguments = { unpack(step.args or {}) }
    arguments[#arguments + 1] = step.options
    if result then
      local cluster = result.cluster or result
      result, err = cluster[step.call](cluster, unpack(arguments))
    else
      result, err = (step.call == "Cluster" and karl or karl.Cluster)[step.call](unpack(arguments))
    end
    if err then
      return nil, err
    end
  end
  return result
end

local function check_parts(expected, actual)
  if type(expected) ~= "table" then
    return assert.equal(expected, actual)
  end
  if #expected > 0 or next(expected) == nil then
    assert.equal(#expected, #actual)
    assert.equal(#expected == 0, next(actual) == nil)
  end
  for key, part in pairs(expected) do
    check_parts(part, actual[tonumber(key) or key])
  end
end

local function loads_of(pods)
  local by_node, loads = {}, {}
  for _, pod in ipairs(pods) do
    by_node[pod.node] = (by_node[pod.node] or 0) + 1
  end
  for node, count in pairs(by_node) do
    loads[#loads + 1] = node ~= karl.null and count or nil
  end
  table.sort(loads, function(a, b)
    return a > b
  end)
  return loads, by_node[karl.null] or 0
end

describe("cluster vectors", function()
  local file = assert(io.open("tests/vectors/clusters.json"))
  local cases = assert(json.decode(file:read("*a"), 1, karl.null, nil))
  file:close()
  for _, case in ipairs(cases) do
    it(case.name, function()
      local result, err = run(case.steps)
      assert.equal(case.code, err and err.code)
      if case.expected then
        check_parts(case.expected, result)
      end
      if case.pending then
        local loads, pending = loads_of(result.pods)
        assert.equal(case.pending, pending)
        assert.same(case.loads or loads, loads)
      end
    end)
  end
end)

describe("a cluster", function()
  local NODES = '{"kind": "NodeList", "items": [{"metadata": {"name": "a"}}]}'

  it("is read from a file, with progress", function()
    local file, heard = assert(io.tmpfile()), nil
    file:write(NODES)
    file:seek("set")
    local cluster = assert(karl.Cluster(file, {
      progress = function(...)
        heard = { ... }
      end,
    }))
    file:close()
    assert.equal("karl.Cluster: 1 nodes, 0 pods", tostring(cluster))
    assert.same({ "load", #NODES, 0 }, heard)
  end)

  it("survives an error from progress", function()
    local cluster = karl.Cluster.generate()
    assert.has_error(function()
      cluster:place("", { progress = error })
    end, "place")
    collectgarbage()
    assert.equal(1, #cluster:place("").pods)
  end)

  it("outlives the one that it was made from", function()
    local cluster = karl.Cluster(NODES):label("a", "disk=ssd"):place("").cluster
    collectgarbage()
    collectgarbage()
    assert.same({ "a" }, cluster:explain("SELECT nodes(disk=ssd)"):to_dict().feasible)
  end)

  it("refuses bad calls", function()
    local cluster = karl.Cluster.generate()
    assert.equal("invalid-argument", select(2, cluster.place("AVOID pods(self) on node")).code)
    assert.equal("invalid-argument", select(2, cluster:place("", { replica = 2 })).code)
    assert.equal("invalid-argument", select(2, karl.Cluster(nil)).code)
    assert.equal("invalid-argument", select(2, karl.compile(cluster)).code)
  end)
end)

describe("a placement", function()
  it("divides its pods into running and pending", function()
    local cluster = karl.Cluster.generate({ nodes_per_zone = 2 })
    local placed = cluster:place("AVOID pods(self) on node", { replicas = 3 })
    assert.same({ placed.pods[1], placed.pods[2] }, placed.running)
    assert.same({ placed.pods[3] }, placed.pending)
    assert.is_nil(placed:to_dict().pending)
  end)
end)
