--- Counters in Prometheus' text format. They live in a shared dictionary, so all workers count
--- together, and a reload keeps them. A key is a whole series, as it is printed.
local soon = require("karl._webhook_soon")

local metrics = {}

local DICTIONARY = "karl_metrics"

local FAMILIES = {
  { "reviews_total", "counter", "Reviews that were answered." },
  { "denials_total", "counter", "Denials, by the code of the error or the finding." },
  { "policy_reviews_total", "counter", "Reviews in which the policy had a part." },
  { "bad_requests_total", "counter", "Requests that got an HTTP error and no answer." },
  { "certificate_errors_total", "counter", "Handshakes for which the files could not be used." },
  { "policy_info", "gauge", "The MD5 of the policy's text, to tell whether replicas agree." },
}

--- What this worker has counted, and not yet added to the dictionary.
---@type table<string, integer>
local pending = {}

local function flush()
  local counts = ngx.shared[DICTIONARY]
  for series, count in pairs(counts and pending or {}) do
    counts:incr(series, count, 0)
  end
  pending = {}
end

local flush_soon = soon(flush)

---@param series string without "karl_webhook_"
function metrics.count(series)
  pending[series] = (pending[series] or 0) + 1
  flush_soon()
end

--- Shows a series as 0 until it is first counted. For `init_by_lua`.
---@param series string
function metrics.declare(series)
  pending[series] = 0
  flush()
end

---@param policy? string the text of the policy in force
---@return string
function metrics.text(policy)
  local counts = ngx.shared[DICTIONARY]
  assert(counts, ("karl's metrics need `lua_shared_dict %s 256k;`"):format(DICTIONARY))
  flush()
  local values = {}
  local all = counts:get_keys(0)
  for _, series in ipairs(all) do
    values[series] = counts:get(series)
  end
  if policy then
    all[#all + 1] = ('policy_info{md5="%s"}'):format(ngx.md5(policy))
    values[all[#all]] = 1
  end
  table.sort(all)

  local lines = {}
  for _, family in ipairs(FAMILIES) do
    local name, kind, help = family[1], family[2], family[3]
    lines[#lines + 1] = ("# HELP karl_webhook_%s %s\n"):format(name, help)
    lines[#lines + 1] = ("# TYPE karl_webhook_%s %s\n"):format(name, kind)
    for _, series in ipairs(all) do
      if series:match("^[%w_]+") == name then
        lines[#lines + 1] = ("karl_webhook_%s %d\n"):format(series, values[series])
      end
    end
  end
  return table.concat(lines)
end

return metrics
