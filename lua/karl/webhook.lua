--- A mutating admission webhook for nginx and OpenResty:
---
---     location = /karl { content_by_lua_block { require("karl.webhook").handle() } }
---
--- An object that has the annotation `karl/rules` gets that placement.
local call = require("karl._call")
local core = require("karl._core")

local webhook = {}

-- A review holds two objects, and the API server takes none over 3 MiB.
local DEFAULT_MAX_BYTES = 8 * 1024 * 1024

--- Answers one AdmissionReview. A bad rule is a denial; only a malformed review is an error.
---@param body string JSON
---@return string? response JSON
---@return karl.Error? err
function webhook.review(body)
  return call.finish(core.review(body))
end

---@param content_type string
---@param body string
local function reply(content_type, body)
  -- Spelt with "_", a name would be rewritten on every request.
  ngx.header["Content-Type"] = content_type
  ngx.header["Content-Length"] = #body
  ngx.print(body)
end

---@param status integer
---@param reason string
local function refuse(status, reason)
  ngx.status = status
  reply("text/plain; charset=utf-8", reason .. "\n")
end

--- nginx keeps a body that is past `client_body_buffer_size` in a file.
---@param most integer
---@return string body cut one byte after `most`
local function read_body(most)
  ngx.req.read_body()
  local body = ngx.req.get_body_data()
  local path = not body and ngx.req.get_body_file()
  if not path then
    return body or ""
  end
  local file = assert(io.open(path, "rb"))
  local size = file:seek("end")
  file:seek("set")
  body = file:read(math.min(size, most + 1))
  file:close()
  return body or ""
end

--- Serves the current request, in `content_by_lua`.
---@param options? { max_bytes?: integer } a larger body gets status 413; the default is 8 MiB
function webhook.handle(options)
  local most = DEFAULT_MAX_BYTES
  for name, value in pairs(options or {}) do
    if name ~= "max_bytes" then
      error(("unknown option %q; use max_bytes"):format(tostring(name)), 2)
    end
    most = value
  end
  if ngx.req.get_method() ~= "POST" then
    ngx.header.allow = "POST"
    return refuse(405, "an AdmissionReview is sent with POST")
  end
  local body = read_body(most)
  if #body > most then
    return refuse(413, ("the review is past the limit of %d bytes"):format(most))
  end
  local response, err = webhook.review(body)
  if response then
    return reply("application/json", response)
  end
  return refuse(err.code == "out-of-memory" and 500 or 400, tostring(err))
end

return webhook
