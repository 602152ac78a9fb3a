-- For wrk: posts each line of the file that is its argument, in turn.
-- luacheck: globals init request, read globals wrk
local HEADERS = { ["Content-Type"] = "application/json" }
local requests, last = {}, 0

function init(arguments)
  for body in io.lines(arguments[1]) do
    requests[#requests + 1] = wrk.format("POST", nil, HEADERS, body)
  end
end

function request()
  last = last % #requests + 1
  return requests[last]
end
