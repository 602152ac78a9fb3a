--- What is particular to Lua in the what-ifs. test_whatifs.py compares the answers with Python's.
local karl = require("karl")

local APART = "AVOID pods(self) on node"
local WEB = {
  apiVersion = "apps/v1",
  kind = "Deployment",
  metadata = { name = "web" },
  spec = {
    replicas = 3,
    selector = { matchLabels = { app = "web" } },
    template = { metadata = { labels = { app = "web" } }, spec = { containers = {} } },
  },
}

describe("a what-if", function()
  local empty = karl.Cluster.generate({ zones = 3, nodes_per_zone = 1 })
  local running = empty:place(WEB, { rules = APART }).cluster

  it("has the cluster afterwards, outside its fields", function()
    local report = assert(empty:capacity(WEB, { rules = APART }))
    assert.equal(3, report.replicas)
    assert.equal("karl.Cluster: 3 nodes, 3 pods", tostring(report.cluster))
    assert.is_nil(report:to_dict().cluster)
    assert.equal(running, running:violations().cluster)
  end)

  it("marks what is absent with karl.null", function()
    assert.is_false(running:rollout(WEB).finished)
    assert.equal(karl.null, running:rollout(WEB, { max_unavailable = 1 }).reason)
    assert.equal(karl.null, running:drain("node-1").outages[1].pods[1].node)
  end)

  it("takes nil for all nodes, or for the pod that `name` gives", function()
    assert.equal(3, #running:drain(nil, { each = "zone" }).outages)
    assert.equal("web-0", running:suggest(nil, { name = "web-0" }).pod.name)
  end)

  it("gives the same answer on several threads", function()
    local alone = running:drain(nil, { each = "node" }):to_dict()
    assert.same(alone, running:drain(nil, { each = "node", threads = 3 }):to_dict())
    local twice = { WEB, WEB }
    local findings = karl.lint(twice, { rules = APART, cluster = empty })
    assert.equal(4, #findings)
    assert.same(findings, karl.lint(twice, { rules = APART, cluster = empty, threads = 2 }))
  end)

  it("stops its threads at an error in `progress`", function()
    local busy = karl.Cluster.generate({ zones = 3, nodes_per_zone = 300 })
    busy = busy:place(WEB, { replicas = 20000 }).cluster
    local reason = {}
    local function stop()
      error(reason)
    end
    local options = { each = "zone", runs = 200, threads = 3, progress = stop }
    assert.equal(reason, select(2, pcall(busy.drain, busy, nil, options)))
  end)

  it("returns nil and an error for bad input", function()
    assert.equal("invalid-argument", select(2, running:drain()).code)
    assert.equal("not-found", select(2, running:rollout(APART)).code)
    assert.equal("invalid-argument", select(2, running:violations({ limit = 1 })).code)
    assert.equal("invalid-argument", select(2, running.capacity(WEB)).code)
  end)

  it("tells `progress`, and stops at its error", function()
    local heard
    local function listen(...)
      heard = { ... }
    end
    local once = running:drain("node-1", { runs = 1 })
    assert.same(once, running:drain("node-1", { runs = 1, progress = listen }))
    assert.same({ "drain", 1, 1 }, heard)
    assert.has_error(function()
      assert(running:drain("node-1", { progress = error }))
    end)
  end)
end)
