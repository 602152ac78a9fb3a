--- A write or a lock for each request would be a good part of its cost. So a worker gathers its log
--- lines and its counts for a moment.
local MOST_SECONDS = 0.1

--- nginx runs a timer early when the worker exits, so nothing is lost then.
---@param flush fun()
---@return fun() ask has `flush` run soon, and once however often it is asked
return function(flush)
  local is_due = false
  local function on_timer()
    is_due = false
    flush()
  end
  return function()
    is_due = is_due or ngx.timer.at(MOST_SECONDS, on_timer) or flush()
  end
end
