--- What the Lua binding takes, gives and returns on failure.
local karl = require("karl")

local RULE = "SELECT nodes(disk=ssd)"
local COMPILED = { nodeSelector = { disk = "ssd" } }
local OF_SELF = "AVOID pods(self) on node"

local math_type = rawget(math, "type")

local function code_of(result, err)
  assert.is_nil(result)
  return err.code
end

describe("loading", function()
  it("sets no global", function()
    -- In a fresh interpreter, since this one has loaded karl and busted hides the real globals.
    local script = ([[
      package.path, package.cpath = %q, %q
      local known = {}
      for name in pairs(_G) do known[name] = true end
      assert(require("karl").compile(%q))
      for name in pairs(_G) do if not known[name] then print(name) end end
      print("loaded")
    ]]):format(package.path, package.cpath, RULE)
    local child = assert(io.popen(("%s -e '%s'"):format(arg[-1], script)))
    assert.equal("loaded\n", child:read("*a"))
    child:close()
  end)

  it("gives the version", function()
    assert.matches("^%d+%.%d+%.%d+$", karl.version)
  end)
end)

describe("arguments", function()
  it("may be text, rules, or nested lists of them", function()
    local rules = karl.parse(RULE)
    for _, source in ipairs({ RULE, rules, rules[1], { "", { rules, {} } } }) do
      assert.same(COMPILED, karl.compile(source))
    end
    assert.same({}, karl.compile({}))
  end)

  it("are refused when the rules are of another type", function()
    for _, name in ipairs({ "compile", "affinity", "to_json", "to_yaml", "parse" }) do
      assert.equal("invalid-argument", code_of(karl[name]()))
      for _, source in ipairs({ 5, true, print, io.stdout, { a = "b" }, { RULE, 5 } }) do
        assert.equal("invalid-argument", code_of(karl[name](source)))
      end
    end
  end)

  it("are refused when part of a list would be skipped", function()
    assert.equal("invalid-argument", code_of(karl.compile({ RULE, nil, RULE })))
    assert.equal("invalid-argument", code_of(karl.compile({ RULE, extra = RULE })))
  end)

  it("are refused when an option is unknown or of another type", function()
    local bad = { "bare", { pretty = true }, { bare = "no" }, { indent = 1.5 }, { labels = 1 } }
    for _, options in ipairs(bad) do
      assert.equal("invalid-argument", code_of(karl.to_json(RULE, options)))
    end
    assert.equal("invalid-argument", code_of(karl.compile(RULE, { indent = 2 })))
    assert.equal("invalid-value", code_of(karl.compile(OF_SELF, { labels = { app = 1 } })))
    assert.equal("unresolved-self", code_of(karl.compile(OF_SELF, { labels = {} })))
  end)

  it("are refused when a list holds itself", function()
    local rules = { RULE }
    rules[2] = rules
    assert.equal("limit-exceeded", code_of(karl.compile(rules)))
  end)

  it("are refused when the text is not UTF-8", function()
    assert.equal("invalid-encoding", code_of(karl.compile("\255")))
  end)
end)

describe("results", function()
  it("are plain tables, new each time", function()
    local first = karl.compile(RULE)
    first.nodeSelector.disk = "hdd"
    assert.is_nil(getmetatable(first))
    assert.same(COMPILED, karl.compile(RULE))
  end)

  it("come as an affinity, as JSON and as YAML", function()
    local rule = "PREFER nodes(a=b)"
    assert.same(karl.compile(rule).affinity, karl.affinity(rule))
    local indented = '{\n "nodeSelector": {\n  "disk": "ssd"\n }\n}'
    assert.equal(indented, karl.to_json(RULE, { indent = 1 }))
    assert.equal("nodeSelector:\n  disk: ssd\n", karl.to_yaml(RULE))
    assert.matches("^nodeAffinity:\n", karl.to_yaml(rule, { bare = true }))
  end)

  it("never round an integer", function()
    local rule = "TOLERATE taints(k:NoExecute) seconds=9007199254740993"
    assert.matches(":9007199254740993}", karl.to_json(rule))
    if math_type then
      local seconds = karl.compile(rule).tolerations[1].tolerationSeconds
      assert.equal("9007199254740993", tostring(seconds))
    else
      assert.equal("limit-exceeded", code_of(karl.compile(rule)))
    end
  end)

  it("are whole in a coroutine while the collector runs", function()
    local compile = coroutine.wrap(function()
      for count = 1, 300, 13 do
        collectgarbage("step")
        coroutine.yield(#karl.compile(("TOLERATE taints(k=v);"):rep(count)).tolerations)
      end
    end)
    for count = 1, 300, 13 do
      assert.equal(count, compile())
    end
  end)
end)

describe("an error", function()
  it("joins with text, and can be raised", function()
    local _, err = karl.compile("AVOID pods(a=b) on zoen")
    assert.equal("karl: " .. tostring(err), "karl: " .. err)
    local _, raised = pcall(error, err)
    assert.equal("unknown-topology", raised.code)
  end)
end)

describe("limits", function()
  local two_terms = "REQUIRE nodes(a=1) or nodes(b=2);"
  for limit, case in pairs({
    ["1 MiB"] = { "#", 1048576 },
    ["10,000"] = { "TOLERATE taints(k);", 10000 },
    ["1,024"] = { two_terms, 10 },
  }) do
    it("allow " .. limit .. " and no more", function()
      local piece, most = case[1], case[2]
      assert.is_table(karl.compile(piece:rep(most)))
      local result, err = karl.compile(piece:rep(most + 1))
      assert.equal("limit-exceeded", code_of(result, err))
      assert.matches(limit, err.message, 1, true)
    end)
  end
end)
