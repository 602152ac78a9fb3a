--- Rules are values, and the builder's arguments are data.
local karl = require("karl")

local FIRST, SECOND = "AVOID pods(app=web) on node", "PREFER nodes(disk=ssd) weight=5"

describe("rules", function()
  local rules = karl.parse(FIRST .. ";" .. SECOND)

  it("are a list that prints one rule a line", function()
    assert.same({ 2, SECOND }, { #rules, tostring(rules[2]) })
    assert.equal(FIRST .. "\n" .. SECOND, tostring(rules))
  end)

  it("are equal when their canonical text is", function()
    assert.is_true(rules[1] == karl.parse("avoid pods(app==web) on NODE")[1])
    assert.is_false(rules[1] == rules[2])
    assert.is_false(rules[1] == karl.parse(FIRST))
  end)

  it("join with rules and text from either side, and stay as they were", function()
    assert.equal(rules, rules[1] + rules[2])
    assert.equal(rules, rules[1] + SECOND)
    assert.equal(rules, FIRST + rules[2])
    assert.same({ 4, 2 }, { #(rules + rules), #rules })
  end)

  it("raise when joined with bad text", function()
    local ok, err = pcall(function()
      return rules + "nonsense"
    end)
    assert.same({ false, "unknown-verb" }, { ok, err.code })
  end)

  it("relax one at a time too", function()
    assert.equal("REPEL pods(app=web) on node weight=100", tostring(rules[1]:relax()))
  end)
end)

describe("the builder", function()
  it("keeps a mapping as it was", function()
    local labels = { app = "web" }
    local target = karl.pods(labels)
    labels.app = "db"
    assert.equal(FIRST, tostring(karl.avoid(target, { on = "node" })))
  end)

  it("takes a whole float as an integer", function()
    assert.equal(SECOND, tostring(karl.prefer(karl.nodes({ disk = "ssd" }), { weight = 5.0 })))
  end)

  it("refuses a nil, which would quietly change the rule", function()
    local label, nodes = karl.label("a"), karl.nodes({ a = "b" })
    for _, target in ipairs({
      karl.nodes({ a = "b" }, nil),
      karl.nodes(label:is_in("x", nil)),
      karl.nodes(label:not_in(nil, "x")),
      karl.nodes(label:gt(nil)),
      karl.nodes(karl.label(nil):exists()),
      karl.any_of(nodes, nil),
    }) do
      local rule, err = karl.require(target)
      assert.is_nil(rule)
      assert.is_string(err.code)
    end
    assert.is_nil(karl.tolerate(nil))
  end)
end)
