--- A cluster as a value. What it can be asked is in _questions.lua.
local call = require("karl._call")
local core = require("karl._core")

local PIECE_SIZE = 256 * 1024

--- Nodes, pods and namespaces. It never changes: each change gives a new cluster.
---@class karl.Cluster
local methods = {}
local Cluster = { __name = "karl.Cluster", __index = methods }

--- A node's name, "pod/NAME", "NAMESPACE/NAME", a table of node labels, or a list of these.
---@alias karl.Targets string|table

---@class karl.LoadOptions
---@field kubernetes? string the release to follow, such as "1.36"
---@field default_constraints? table[] replace the system's default spread constraints
---@field progress? fun(stage: string, done: integer, total: integer) its error stops the work

---@class karl.GenerateOptions
---@field regions? integer|string[]
---@field zones? integer|string[] of all regions together
---@field racks_per_zone? integer
---@field nodes_per_zone? integer
---@field capacity? table<string, string|number>
---@field max_pods? integer
---@field labels? table<string, string>
---@field kubernetes? string
---@field default_constraints? table[]

local function cluster_of(handle, report)
  return call.finish(handle and setmetatable({ _handle = handle }, Cluster), report)
end

--- What the core takes for a cluster. Anything else goes through, for the core to refuse.
local function handle_of(cluster)
  return getmetatable(cluster) == Cluster and cluster._handle or cluster
end

local function stream_of(source)
  if io.type(source) then
    return {
      ["$read"] = function()
        return source:read(PIECE_SIZE)
      end,
    }
  end
  return source
end

local function is_options(value)
  return type(value) == "table"
    and (value.kubernetes ~= nil or value.default_constraints ~= nil or value.progress ~= nil)
end

local function load_into(handle, ...)
  local sources, count, options = { ... }, select("#", ...), nil
  if is_options(sources[count]) then
    options, sources[count], count = sources[count], nil, count - 1
  end
  for i = 1, count do
    sources[i] = sources[i] == nil and core.null or stream_of(handle_of(sources[i]))
  end
  return cluster_of(core.cluster_add(handle, sources, options))
end

--- With more objects. Each replaces one of the same kind and name, and a new node gets its
--- DaemonSet pods. A generated cluster is a source too.
---@param ... karl.Source|file*|karl.Cluster|karl.LoadOptions sources, and last the options
---@return karl.Cluster?
---@return karl.Error?
function methods:add(...)
  return load_into(handle_of(self) or false, ...)
end

--- Without these nodes or pods. A node takes its pods with it.
---@param ... karl.Targets
---@return karl.Cluster?
---@return karl.Error?
function methods:remove(...)
  return cluster_of(core.cluster_change(handle_of(self), "remove", { ... }, nil))
end

--- With labels of nodes or pods set ("key=value") or removed ("key-").
---@param targets karl.Targets
---@param ... string
---@return karl.Cluster?
---@return karl.Error?
function methods:label(targets, ...)
  return cluster_of(core.cluster_change(handle_of(self), "label", targets, { ... }))
end

--- With taints set ("key=value:NoSchedule") or removed ("key:NoSchedule-", "key-").
---@param nodes karl.Targets
---@param ... string
---@return karl.Cluster?
---@return karl.Error?
function methods:taint(nodes, ...)
  return cluster_of(core.cluster_change(handle_of(self), "taint", nodes, { ... }))
end

--- With these nodes closed to new pods.
---@param ... karl.Targets
---@return karl.Cluster?
---@return karl.Error?
function methods:cordon(...)
  return cluster_of(core.cluster_change(handle_of(self), "cordon", { ... }, nil))
end

--- With these nodes open again.
---@param ... karl.Targets
---@return karl.Cluster?
---@return karl.Error?
function methods:uncordon(...)
  return cluster_of(core.cluster_change(handle_of(self), "uncordon", { ... }, nil))
end

--- Its `kubernetes` release, `nodes`, `pods`, `namespaces` and `notes`.
---@return table?
---@return karl.Error?
function methods:to_dict()
  return call.finish(core.cluster_describe(handle_of(self), false))
end

function Cluster:__tostring()
  local size = core.cluster_describe(handle_of(self), true)
  return ("karl.Cluster: %d nodes, %d pods"):format(size.nodes, size.pods)
end

--- `karl.Cluster(...)` reads sources, as `add` does.
---@overload fun(...: karl.Source|file*|karl.LoadOptions): karl.Cluster?, karl.Error?
local constructor = setmetatable({}, {
  __call = function(_, ...)
    return load_into(nil, ...)
  end,
})

--- Empty nodes: node-1, node-2, ... in zone-a, zone-b, ...
---@param options? karl.GenerateOptions
---@return karl.Cluster?
---@return karl.Error?
function constructor.generate(options)
  return cluster_of(core.cluster_generate(options))
end

return {
  Cluster = constructor,
  methods = methods,
  handle_of = handle_of,
  cluster_of = cluster_of,
}
