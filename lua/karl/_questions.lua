--- What kube-scheduler would do, as methods of a cluster.
local call = require("karl._call")
local clusters = require("karl._cluster")
local core = require("karl._core")

---@class karl.Cluster
local methods = clusters.methods

--- A report is `certain` unless one of its `notes` is `decisive`, and says yes only if it is.
---@class karl.Assuming
---@field assume? string|string[] the codes of notes to accept

---@class karl.Progressing: karl.Assuming
---@field progress? fun(stage: string, done: integer, total: integer) its error stops the work

---@class karl.ExplainOptions: karl.Choice, karl.Assuming
---@field rules? karl.RulesLike added to each workload
---@field labels? table<string, string> of the pods of bare rules
---@field namespace? string for workloads that name none
---@field requests? table<string, string|number> of pods without containers
---@field inventory? karl.Source a Plan's VMs, from `kubectl mtv get inventory vms -o json`

---@class karl.PlaceOptions: karl.ExplainOptions, karl.Progressing
---@field replicas? integer
---@field seed? integer breaks ties at random

---@class karl.SuggestOptions: karl.ExplainOptions
---@field limit? integer

---@class karl.CapacityOptions: karl.SuggestOptions, karl.Progressing
---@field seed? integer breaks ties at random

--- A race is played several times. Its report has `runs`, `failed_runs`, and the `seed` of the run
--- that it shows, which is one that failed if any did.
---@class karl.Racing: karl.Progressing
---@field runs? integer
---@field seed? integer plays only that run
---@field threads? integer to spread the runs and outages over; the answer is the same

---@class karl.DeployOptions: karl.Racing
---@field rules? karl.RulesLike added to each workload
---@field name? string
---@field namespace? string for objects that name none
---@field inventory? karl.Source a Plan's VMs

---@class karl.RolloutOptions: karl.Racing
---@field old? karl.Source the workload before the update
---@field rules? karl.RulesLike added to the new revision
---@field replicas? integer
---@field max_surge? integer|string
---@field max_unavailable? integer|string
---@field name? string
---@field namespace? string

---@class karl.DrainOptions: karl.Racing
---@field each? string "node", "rack", "zone", "region" or a label's key, to lose each in turn
---@field delete? boolean the nodes, which otherwise stay as cordoned ones
---@field crash? boolean the nodes die, and no budget is asked
---@field rolling? boolean with `each`, one after another, as in an upgrade

--- A report is a plain table, fit for a JSON encoder, so all else that it offers is inherited.
---@param extras_of? fun(fields: table): table more to inherit, beside `cluster` and `to_dict`
local function ask(question, cluster, subject, options, extras_of)
  local fields, report = question(clusters.handle_of(cluster), subject, options)
  if not fields then
    return call.finish(nil, report)
  end
  local inherited = extras_of and extras_of(fields) or {}
  inherited.cluster = fields.cluster and clusters.cluster_of(fields.cluster) or cluster
  fields.cluster = nil
  function inherited.to_dict()
    return call.copy(fields)
  end
  return setmetatable(fields, { __index = inherited })
end

--- Where the next pod of a workload or of bare rules could go, and why not elsewhere: `pod`,
--- `feasible`, `best`, `scores`, `rejected`, `message`, `preemption`, `refused` and `recorded`.
--- What is absent is `karl.null`.
---@param subject? karl.RulesLike|karl.Source or the name of a pod of the cluster
---@param options? karl.ExplainOptions
---@return table? report
---@return karl.Error?
function methods:explain(subject, options)
  return ask(core.cluster_explain, self, subject, options)
end

local function running_and_pending(fields)
  local divided = { running = {}, pending = {} }
  for _, pod in ipairs(fields.pods) do
    table.insert(pod.node == core.null and divided.pending or divided.running, pod)
  end
  return divided
end

--- Brings each workload to its count, or adds the pods of bare rules: `ok`, `workloads`, `pods`,
--- `freed`, `refused`, `preempted`, and the `cluster` afterwards. `running` and `pending` divide
--- the pods. The `node` of a Pending pod is `karl.null`.
---@param subject karl.RulesLike|karl.Source
---@param options? karl.PlaceOptions
---@return table? report
---@return karl.Error?
function methods:place(subject, options)
  return ask(core.cluster_place, self, subject, options, running_and_pending)
end

--- How many more replicas fit: `replicas`, `limited`, `spread`, and the `message` and `blockers` of
--- the next one.
---@param subject karl.RulesLike|karl.Source
---@param options? karl.CapacityOptions
---@return table? report
---@return karl.Error?
function methods:capacity(subject, options)
  return ask(core.cluster_capacity, self, subject, options)
end

--- What `kubectl apply` of a release does to what runs: `ok`, `workloads`, `pods`, `preempted`, and
--- the `cluster` afterwards.
---@param source karl.Source or a workload of the cluster, such as "shop/deploy/api"
---@param options? karl.DeployOptions
---@return table? report
---@return karl.Error?
function methods:deploy(source, options)
  return ask(core.cluster_deploy, self, source, options)
end

--- Plays a workload's update: `finished`, `steps`, `pods` and `spread`; and for a deadlock its
--- `reason`, `message` and `blockers`.
---@param workload karl.Source a Deployment, a StatefulSet or a DaemonSet
---@param options? karl.RolloutOptions
---@return table? report
---@return karl.Error?
function methods:rollout(workload, options)
  return ask(core.cluster_rollout, self, workload, options)
end

--- What `kubectl drain` does to these nodes' pods: `survives` and `outages`.
---@param nodes? karl.Targets with `each`, nil means all
---@param options? karl.DrainOptions
---@return table? report
---@return karl.Error?
function methods:drain(nodes, options)
  return ask(core.cluster_drain, self, { nodes }, options)
end

local function violations_of(handle, _, options)
  return core.cluster_violations(handle, options)
end

--- The running `pods` whose hard rules no longer hold, with their `reasons` and `evicted_after`.
--- It is `ok` without any.
---@param options? karl.Progressing
---@return table? report
---@return karl.Error?
function methods:violations(options)
  return ask(violations_of, self, nil, options)
end

--- The mildest changes that would let a Pending pod run, as `suggestions`.
---@param subject? karl.RulesLike|karl.Source or the name of a pod of the cluster
---@param options? karl.SuggestOptions
---@return table? report
---@return karl.Error?
function methods:suggest(subject, options)
  return ask(core.cluster_suggest, self, subject, options)
end

---@class karl.GrowOptions: karl.PlaceOptions
---@field like? karl.Targets the nodes that may be copied

--- The fewest copies of its nodes with which its Pending pods run, and those of `subject`: `ok`,
--- `nodes`, `fewest`, `pods`, `stuck`, `refused` and `preempted`.
---@param subject? karl.RulesLike|karl.Source
---@param options? karl.GrowOptions
---@return table? report
---@return karl.Error?
function methods:grow(subject, options)
  return ask(core.cluster_grow, self, subject, options)
end

---@class karl.ShrinkOptions: karl.Progressing
---@field seed? integer

--- The `nodes` that can be drained and removed together, where their `pods` go, and those `kept`.
---@param nodes? karl.Targets those that may go; nil means all workers
---@param options? karl.ShrinkOptions
---@return table? report
---@return karl.Error?
function methods:shrink(nodes, options)
  return ask(core.cluster_shrink, self, { nodes }, options)
end
