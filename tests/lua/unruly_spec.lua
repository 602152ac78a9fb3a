-- Arguments that raise, recurse, yield, call karl again or change while they are read do no harm.
-- A stale pointer shows only in the run under AddressSanitizer.
local karl = require("karl")

local RULE = "SELECT nodes(a=b)"
local COMPILED = { nodeSelector = { a = "b" } }
local NODE = '{"kind": "Node", "metadata": {"name": "n"}}'

local function nothing() end

local function collect()
  collectgarbage()
  collectgarbage()
end

--- A proxy of `entries` that runs `action` before each of them.
local function lazy(action, entries)
  return setmetatable({}, {
    __pairs = function()
      return function(_, key)
        action()
        return next(entries, key)
      end
    end,
  })
end

--- Garbage that runs `action` when it is collected.
local function litter(action)
  local newproxy = rawget(_G, "newproxy")
  if newproxy then
    getmetatable(newproxy(true)).__gc = action
  else
    setmetatable({}, { __gc = action })
  end
end

-- Each way in which the core runs the caller's code.
local HOOKS = {
  __pairs = function(action)
    local function pairs_of()
      action()
      return next, { RULE }
    end
    return karl.compile({ RULE .. (" "):rep(9000), setmetatable({}, { __pairs = pairs_of }) })
  end,
  ["an iterator"] = function(action)
    return karl.decompile({ nodeSelector = lazy(action, { a = "b" }) })
  end,
  ["an iterator deep in a table"] = function(action)
    local rules = lazy(action, { RULE })
    for _ = 1, 250 do
      rules = { rules }
    end
    return karl.compile(rules)
  end,
  ["a reader"] = function(action)
    local pieces = NODE:gmatch("..?")
    local function read()
      action()
      return pieces()
    end
    return tostring(karl.Cluster({ ["$read"] = read }))
  end,
  ["the progress of place"] = function(action)
    return karl.Cluster.generate():place(RULE, { progress = action })
  end,
  ["the progress of drain"] = function(action)
    return karl.Cluster.generate():drain(nil, { each = "node", progress = action })
  end,
}

for name, hook in pairs(HOOKS) do
  describe(name, function()
    local expected = assert(hook(nothing))

    it("may raise any value", function()
      local oops = {}
      local has_worked, raised = pcall(hook, function()
        error(oops)
      end)
      assert.is_true(not has_worked and rawequal(raised, oops))
    end)

    it("may call karl", function()
      local result = hook(function()
        assert(karl.compile(RULE) and not karl.compile("oops("))
        assert(not pcall(hook, error))
      end)
      assert.same(expected, result)
    end)

    it("may recurse without end", function()
      local function again()
        hook(again)
      end
      assert.error_matches(again, "stack overflow")
      assert.same(expected, hook(nothing))
    end)

    it("can't yield", function()
      local has_worked, raised = coroutine.resume(coroutine.create(hook), coroutine.yield)
      assert.is_false(has_worked)
      assert.matches("yield across", raised)
    end)
  end)
end

describe("a table", function()
  it("is read without __index, __len or __tostring", function()
    local traps = { __index = error, __len = error, __tostring = error }
    local selector = setmetatable({ a = "b" }, traps)
    assert.same(COMPILED, karl.compile(setmetatable({ RULE }, traps)))
    assert.same(COMPILED, karl.compile(karl.decompile({ nodeSelector = selector })))
  end)

  it("may be emptied while it is read", function()
    local rules = { ("SELECT nodes(c=d)%s"):format((" "):rep(9000)) }
    rules[2] = lazy(function()
      rules[1], rules[2], rules[3] = nil, nil, nil
      collect()
    end, { RULE })
    rules[3] = "SELECT nodes(e=f)"
    assert.same({ nodeSelector = { a = "b", c = "d" } }, karl.compile(rules))
  end)

  it("may grow while it is read, which at worst upsets Lua's `next`", function()
    local pod = { kind = "Pod", spec = COMPILED }
    pod.metadata = lazy(function()
      pod.metadata = nil
      for number = 1, 100 do
        pod["k" .. number] = number
      end
    end, { name = "p" })
    local has_worked, result, err = pcall(karl.decompile, pod)
    assert.is_truthy(has_worked and (result or err.code) or result:match("next"))
  end)

  it("that holds itself is past the limit of depth", function()
    local entries = {}
    entries.spec = lazy(nothing, entries)
    assert.equal("limit-exceeded", select(2, karl.decompile(entries)).code)
  end)

  it("whose __pairs gives no iterator raises", function()
    assert.error_matches(function()
      karl.compile(setmetatable({}, { __pairs = nothing }))
    end, "attempt to call")
  end)
end)

describe("the collector", function()
  it("may free a cluster while it is asked", function()
    local cluster = karl.Cluster.generate()
    local function finalize()
      getmetatable(cluster._handle).__gc(cluster._handle)
    end
    assert.equal("node-1", cluster:place("", { progress = finalize }).pods[1].node)
    assert.equal("invalid-argument", select(2, cluster:place("")).code)
  end)

  it("may run finalizers that call karl while a result is built", function()
    local rules = ("PREFER nodes(k=v);"):rep(3000)
    local expected, right, wrong, is_over = karl.to_json(rules), 0, 0, false
    local function finalize()
      if karl.Cluster.generate():explain("").best[1] == "node-1" then
        right = right + 1
      else
        wrong = wrong + 1
      end
      if not is_over then
        litter(finalize)
      end
    end
    litter(finalize)
    while right + wrong < 3 do
      assert.equal(expected, karl.to_json(karl.decompile(karl.compile(rules))))
    end
    is_over = true
    assert.equal(0, wrong)
  end)

  it("stays stopped", function()
    collectgarbage("stop")
    karl.Cluster.generate({ nodes_per_zone = 1000 })
    local is_running = collectgarbage("isrunning")
    collectgarbage("restart")
    assert.is_false(is_running)
  end)
end)
