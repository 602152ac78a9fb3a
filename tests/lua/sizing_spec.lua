local karl = require("karl")

describe("sizing", function()
  local APART = "AVOID pods(self) on node"
  local cluster = karl.Cluster.generate({ zones = 2, nodes_per_zone = 1 })

  it("grows by copies of the nodes that it may copy", function()
    local report = assert(cluster:grow(APART, { replicas = 3, like = "node-2" }))
    assert.is_true(report.ok)
    assert.same(
      { { name = "node-2-new-1", pool = karl.null, zone = "zone-b", like = "node-2" } },
      report.nodes
    )
    assert.equal(3, #report.cluster:to_dict().nodes)
    assert.same({}, cluster:grow().nodes)
  end)

  it("says why no number of nodes helps", function()
    local report = assert(cluster:grow("SELECT nodes(disk=ssd)"))
    assert.is_false(report.ok)
    assert.equal("SELECT nodes(disk=ssd)", report.stuck[1].reasons[1].rule)
  end)

  it("shrinks by all nodes, or by those that are named", function()
    assert.same({ "node-1", "node-2" }, cluster:shrink().nodes)
    assert.same({ "node-2" }, cluster:shrink("node-2").nodes)
    assert.same({}, cluster:place(APART, { replicas = 2 }).cluster:shrink().nodes)
  end)

  it("takes a generated cluster as a source", function()
    local dumped = assert(karl.Cluster({ kind = "Node", metadata = { name = "a" } }))
    assert.equal(3, #assert(dumped:add(cluster)):to_dict().nodes)
  end)
end)
