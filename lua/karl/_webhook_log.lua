--- Writes lines of JSON to nginx's standard error.
local soon = require("karl._webhook_soon")

local log = {}

-- A pipe keeps this much in one piece, so the lines of several workers never mix.
local MOST_BYTES = 4096

-- The lines so far, without the braces around each and its time. They are all of one second.
local lines, count, size = {}, 0, 0
local second, opening

local function flush()
  if count > 0 then
    io.stderr:write(opening .. table.concat(lines, "}\n" .. opening, 1, count) .. "}\n")
    count, size = 0, 0
  end
end

local flush_soon = soon(flush)

---@param members string those of a JSON object, without its braces
function log.write(members)
  local now = ngx.time()
  if now ~= second then
    flush()
    second, opening = now, os.date('!{"time":"%Y-%m-%dT%H:%M:%SZ",', now)
  end
  local length = #opening + #members + #"}\n"
  if size + length > MOST_BYTES then
    flush()
  end
  count, size = count + 1, size + length
  lines[count] = members
  flush_soon()
end

return log
