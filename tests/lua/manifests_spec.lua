--- What is particular to Lua in reading and editing. test_manifest_vectors.py runs the rest.
local cjson = require("cjson")
local karl = require("karl")

local RULE = "SELECT nodes(c=d)"

local function pod(name, spec)
  return { kind = "Pod", metadata = { name = name, labels = { app = name } }, spec = spec }
end

describe("workloads", function()
  it("gives each its rules or its error", function()
    local good, bad = pod("good", { nodeSelector = { a = "b" } }), pod("bad", { tolerations = 1 })
    local found = assert(karl.workloads({ bad, good }))
    assert.equal(2, #found)
    assert.equal("invalid-field", found[1].error.code)
    assert.equal("spec.tolerations", found[1].error.path)
    assert.matches("Pod/bad", tostring(found[1].error), 1, true)
    assert.is_nil(found[1].rules)
    assert.same({ "Pod", "good", "/spec" }, { found[2].kind, found[2].name, found[2].at })
    assert.same({ app = "good" }, found[2].labels)
    assert.equal(karl.parse("SELECT nodes(a=b)"), found[2].rules)
  end)

  it("finds nothing in a list without items", function()
    for _, kind in ipairs({ "List", "PodList", "NodeList" }) do
      local list = { kind = kind, items = {} }
      assert.same({}, karl.workloads(list))
      assert.equal("karl.Cluster: 0 nodes, 0 pods", tostring(karl.Cluster(list)))
    end
  end)

  it("refuses a table that contains itself", function()
    local manifest = pod("web", {})
    manifest.spec.again = manifest
    assert.equal("limit-exceeded", select(2, karl.workloads(manifest)).code)
  end)

  it("refuses an unknown option", function()
    local function error_of(options)
      return select(2, karl.apply("{}", "", options))
    end
    local err = error_of({ nmae = "a" })
    assert.same({ "invalid-argument", 'did you mean "name"?' }, { err.code, err.hint })
    assert.equal("use mode, name, at, labels, match_labels, namespace", error_of({ [""] = 1 }).hint)
    assert.matches("the options must be a mapping", error_of("name").message)
    assert.same({ code = "invalid-argument", message = '"at" must be a string, not a list' },
      error_of({ at = { 1 } }))
  end)
end)

describe("equivalent", function()
  it("gives false without an error", function()
    assert.same({ true }, { karl.equivalent(RULE, { nodeSelector = { c = "d" } }) })
    assert.same({ false }, { karl.equivalent(RULE, "nodeSelector: {c: e}") })
  end)
end)

describe("apply", function()
  it("leaves its argument, and shares what it does not touch", function()
    local manifest = pod("web", { nodeSelector = { a = "b" } })
    local edited = assert(karl.apply(manifest, RULE))
    assert.same({ a = "b", c = "d" }, edited.spec.nodeSelector)
    assert.same({ a = "b" }, manifest.spec.nodeSelector)
    assert.equal(manifest.metadata, edited.metadata)
  end)

  it("lets the schema say what an empty table or a null is", function()
    local manifest = pod("web", { nodeSelector = cjson.null, tolerations = {} })
    local edited = assert(karl.apply(manifest, { RULE, "TOLERATE taints(*)" }))
    assert.same({ c = "d" }, edited.spec.nodeSelector)
    assert.same({ { operator = "Exists" } }, edited.spec.tolerations)
  end)
end)

describe("a policy", function()
  it("edits each table that matches, and shares the others", function()
    local pods = { pod("a", { hostname = "a" }), pod("b", { hostname = "b" }), pod("c", {}) }
    for _, each in ipairs(pods) do
      each.apiVersion = "v1"
    end
    local policy = assert(karl.parse({ "FOR workloads(@name != b)", RULE }))
    local edited = assert(karl.apply(pods, policy))
    assert.same({ c = "d" }, edited[1].spec.nodeSelector)
    assert.equal(pods[2], edited[2])
    assert.same({ c = "d" }, edited[3].spec.nodeSelector)
    assert.equal(1, karl.workloads(edited)[1].replicas)
    assert.equal("unexpected-policy", select(2, karl.compile(policy)).code)
  end)
end)

describe("patch", function()
  it("deletes with a null that cjson writes", function()
    local manifest = pod("web", { nodeSelector = { c = "d" } })
    local patch = assert(karl.patch(manifest, RULE, { mode = "remove", format = "merge" }))
    assert.equal(karl.null, patch.spec.nodeSelector)
    assert.equal('{"spec":{"nodeSelector":null}}', cjson.encode(patch))
  end)
end)

describe("diff", function()
  it("gives rules, and an error for a side that it can't read", function()
    local old = { pod("a", { nodeSelector = { c = "d" } }), pod("b", { tolerations = {} }) }
    local new = { pod("a", { nodeSelector = {} }), pod("b", { tolerations = 1 }) }
    local changes = assert(karl.diff(old, new))
    assert.same({ "update", "Pod/a" }, { changes[1].action, changes[1].workload })
    assert.equal(karl.parse(RULE), changes[1].removed)
    assert.equal(0, #changes[1].added)
    assert.same({ "unreadable", "invalid-field" }, { changes[2].action, changes[2].error.code })
    assert.equal("invalid-document", select(2, karl.diff("[", new)).code)
  end)
end)
