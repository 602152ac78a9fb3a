--- The cases that both bindings run. tests/vectors/README.md gives their format.
local json = require("dkjson")
local karl = require("karl")
local lfs = require("lfs")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

local FOLDER = "tests/vectors/"

--- The last nil keeps dkjson from giving its tables metatables.
local function decode(text)
  return (assert(json.decode(text, 1, nil, nil)))
end

local function for_each_case(pattern, check)
  local count = 0
  for name in lfs.dir(FOLDER) do
    if name:match("^" .. pattern .. "%.json$") then
      local file = assert(io.open(FOLDER .. name))
      for _, case in ipairs(decode(file:read("*a"))) do
        count = count + 1
        it(name .. ": " .. case.name, function()
          check(case)
        end)
      end
      file:close()
    end
  end
  assert(count > 0, pattern)
end

local function evaluate(expression)
  if type(expression) ~= "table" then
    return expression
  elseif expression.constant then
    return karl[expression.constant]
  elseif expression.label then
    local label = karl.label(expression.label)
    return label[expression.call](label, unpack(expression.args))
  elseif expression.call then
    local arguments = evaluate(expression.args)
    arguments[#arguments + 1] = evaluate(expression.options)
    return karl[expression.call](unpack(arguments))
  end
  local evaluated = {}
  for key, value in pairs(expression) do
    evaluated[key] = evaluate(value)
  end
  return evaluated
end

local function texts_of(rules)
  local texts = {}
  for index, rule in ipairs(rules) do
    texts[index] = tostring(rule)
  end
  return texts
end

describe("vectors", function()
  for_each_case("compile%-.*", function(case)
    for _, text in ipairs(case.texts) do
      assert.same(case.expected, assert(karl.compile(text, case.options)))
      assert.same(case.expected, decode(karl.to_json(text, case.options)))
    end
  end)

  for_each_case("canonical", function(case)
    assert.same(case.expected, texts_of(karl.parse(case.text)))
  end)

  for_each_case("relax", function(case)
    assert.same(case.expected, texts_of(karl.parse(case.text):relax()))
  end)

  for_each_case("errors%-.*", function(case)
    local result, err = karl[case["function"] or "compile"](case.text, case.options)
    assert.is_nil(result)
    assert.same({ case.code, case.line, case.column }, { err.code, err.line, err.column })
    local heading = ("line %d, column %d: %s"):format(err.line, err.column, err.message)
    local report = table.concat({ heading, unpack(case.shows) }, "\n    ")
    assert.equal(report .. (err.hint and "\nhint: " .. err.hint or ""), tostring(err))
    assert.matches(case.hint or "", err.hint or "", 1, true)
  end)

  for_each_case("builder", function(case)
    local rule = assert(evaluate(case.build))
    assert.equal(case.expected, tostring(rule))
    assert.equal(karl.parse(case.expected)[1], rule)
  end)

  for_each_case("builder%-errors", function(case)
    local rule, err = evaluate(case.build)
    assert.is_nil(rule)
    assert.same({ case.code }, { err.code, err.line })
  end)
end)
