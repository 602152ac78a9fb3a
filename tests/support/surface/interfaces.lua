--- Prints the Lua module's surface as JSON. The arguments are the names of all options of rules.
local json = require("dkjson")
local karl = require("karl")
local webhook = require("karl.webhook")

local unpack = rawget(table, "unpack") or rawget(_G, "unpack")

--- Its fields, methods and operators.
local function members(value)
  local metatable, names = getmetatable(value) or {}, {}
  for _, owner in ipairs({ value, metatable.__index or {} }) do
    for name in pairs(owner) do
      if type(name) == "string" and name:sub(1, 1) ~= "_" then
        names[#names + 1] = name
      end
    end
  end
  for name in pairs(metatable) do
    if name:sub(1, 2) == "__" and name ~= "__index" and name ~= "__name" then
      names[#names + 1] = name
    end
  end
  table.sort(names)
  return names
end

--- The error for an unknown option lists the known ones. They are checked before anything else.
local function options_of(call, position, first)
  local arguments = { first }
  arguments[position] = { ["?"] = true, default_constraints = {} }
  local is_done, result, err = pcall(call, unpack(arguments, 1, position))
  local known = tostring(is_done and err or result):match('unknown option ".*".-use (.*)')
  local names = {}
  for name in (known or ""):gmatch("[%w_]+") do
    names[#names + 1] = name
  end
  table.sort(names)
  return known and names
end

local function takes(verb, subject, name)
  for _, value in ipairs({ 1, { "key" }, "Honor", "node", "NoExecute", karl.ALL }) do
    local options = verb == karl.tolerate and { effect = "NoExecute" } or { on = "node" }
    options[name] = value
    if verb(subject, options) then
      return true
    end
  end
  return false
end

local function options_of_verb(verb, subject)
  local names = {}
  for _, name in ipairs({ "on", "effect", unpack(arg) }) do
    names[#names + 1] = takes(verb, subject, name) and name or nil
  end
  return names
end

local cluster = karl.Cluster.generate()
local FAULTY = [[
kind: Pod
metadata: {name: a, namespace: b}
spec: {nodeSelector: {beta.kubernetes.io/os: linux}}]]
local MISSPELT = "kind: Pod\nspec: {affinity: {podAfinity: {}}}"

local surface = {
  ["karl"] = members(karl),
  ["karl.webhook"] = members(webhook),
  ["karl.Cluster"] = members(karl.Cluster),
  ["a cluster"] = members(cluster),
  ["a rule"] = members(karl.tolerate("a")),
  ["a list of rules"] = members(karl.parse("")),
  ["a label"] = members(karl.label("a")),
  ["a selector"] = members(karl.label("a"):is_in("b")),
  ["a target"] = members(karl.pods(karl.ALL)),
  ["a workload"] = members(karl.workloads(FAULTY)[1]),
  ["a bad workload"] = members(karl.workloads(MISSPELT)[1]),
  ["a finding"] = members(karl.lint(FAULTY)[1]),
  ["an error"] = members(select(2, karl.decompile(MISSPELT))),
  ["a placement"] = members(cluster:place("")),
  ["a report of violations"] = members(cluster:violations()),
}

local owners = {
  ["karl."] = karl,
  ["karl.webhook."] = webhook,
  ["karl.Cluster."] = karl.Cluster,
  ["a cluster's "] = getmetatable(cluster).__index,
}
for prefix, owner in pairs(owners) do
  local self = prefix == "a cluster's " and cluster or nil
  for name, call in pairs(owner) do
    for position = self and 2 or 1, 3 do
      local names = options_of(call, position, self)
      if names then
        local number = self and position - 1 or position
        surface[("%s%s() options, as argument %d"):format(prefix, name, number)] = names
        break
      end
    end
  end
end

local SUBJECTS = { select = karl.nodes({ a = "b" }), tolerate = "a" }
for verb in ("require prefer avoid repel select spread balance tolerate"):gmatch("%a+") do
  local subject = SUBJECTS[verb] or karl.pods(karl.ALL)
  surface[("karl.%s() options"):format(verb)] = options_of_verb(karl[verb], subject)
end

print(json.encode(surface))
