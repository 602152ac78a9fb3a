-- Reads cases as JSON, and prints a line a round: the seconds a case for karl, a literal and cjson.
local cjson = require("cjson")
local karl = require("karl")

local PASSES, ROUNDS = 20, 30

local rules, texts, literals = {}, {}, {}
for index, case in ipairs(cjson.decode(io.read("*a"))) do
  rules[index], texts[index] = case.rule, case.json
  literals[index] = assert(load("return " .. case.literal))
end

-- Each result is stored, or LuaJIT could skip building it.
local kept = {}

local contenders = {
  function()
    for index = 1, #rules do
      kept[1] = karl.affinity(rules[index])
    end
  end,
  function()
    for index = 1, #literals do
      kept[1] = literals[index]()
    end
  end,
  function()
    for index = 1, #texts do
      kept[1] = cjson.decode(texts[index])
    end
  end,
}

-- A round is long enough to pay for collecting its own garbage.
for _ = 1, ROUNDS do
  for _, run in ipairs(contenders) do
    collectgarbage()
    local start = os.clock()
    for _ = 1, PASSES do
      run()
    end
    io.write((os.clock() - start) / (PASSES * #rules), " ")
    assert(next(kept[1]), "the last result is empty")
  end
  io.write("\n")
end
