--- A mutating admission webhook for nginx and OpenResty:
---
---     location = /karl { content_by_lua_block { require("karl.webhook").handle() } }
---
--- An object gets the placement of its annotation `karl/rules`, and that of the cluster's policy.
local call = require("karl._call")
local core = require("karl._core")
local log = require("karl._webhook_log")
local metrics = require("karl._webhook_metrics")

local webhook = {}

-- A review holds two objects, and the API server takes none over 3 MiB.
local DEFAULT_MAX_BYTES = 8 * 1024 * 1024

local NO_OPTIONS = {}

-- The core's result is a list of these, and then the series that count the review.
local ANSWER, LOG, FIRST_SERIES = 1, 2, 3

---@class karl.WebhookOptions
---@field policy? string the text of a policy for the whole cluster
---@field policy_file? string or a file that holds it
---@field mode? "add"|"default" whether the policy or a workload's own rule wins; "add" by default
---@field deny? "none"|"errors" whether to deny what lint calls an error; "none" by default
---@field certificate_file? string for `serve_certificate`
---@field key_file? string

---@type { settings?: userdata, policy?: string, certificate?: karl.Certificate }
local configured = {}

local OPTIONS = { "policy", "policy_file", "mode", "deny", "certificate_file", "key_file" }

---@param options table
local function check_options(options)
  local unknown = call.copy(options)
  for _, name in ipairs(OPTIONS) do
    unknown[name] = nil
  end
  if next(unknown) ~= nil then
    local known = table.concat(OPTIONS, ", ")
    error(("unknown option %q; use %s"):format(tostring(next(unknown)), known), 3)
  elseif options.policy and options.policy_file then
    error("give policy or policy_file, not both", 3)
  elseif options.policy_file == "" then
    error("policy_file is empty; leave it out, or unset its variable, to have no policy", 3)
  elseif (options.certificate_file == nil) ~= (options.key_file == nil) then
    error("certificate_file and key_file go together", 3)
  end
end

--- In nginx a relative path starts at its prefix.
---@param path string
---@return string
local function resolve(path)
  return (ngx and path:sub(1, 1) ~= "/") and ngx.config.prefix() .. path or path
end

---@param path string
---@return string
local function read_policy(path)
  local file, open_error = io.open(resolve(path), "rb")
  local text, read_error
  if file then
    text, read_error = file:read("*a")
    file:close()
  end
  if not text then
    error("karl can't read its policy: " .. (open_error or path .. ": " .. read_error), 0)
  end
  return text
end

--- Sets the webhook up, in `init_by_lua`. A fault raises an error, which stops nginx.
---@param options? karl.WebhookOptions
function webhook.configure(options)
  options = options or {}
  check_options(options)
  local path = options.policy_file
  local text = path and read_policy(path) or options.policy
  local settings, err = call.finish(core.webhook({
    policy = path and { ["$file"] = path, ["$content"] = text } or text,
    mode = options.mode,
    deny = options.deny,
  }))
  if not settings then
    error("karl's webhook can't start: " .. err, 0)
  end
  local certificate = options.certificate_file
    and require("karl._webhook_certificate").new(
      resolve(options.certificate_file),
      resolve(options.key_file)
    )
  configured = { settings = settings, policy = text, certificate = certificate }
end

--- Answers one AdmissionReview. A bad rule is a denial; only a malformed review is an error.
---@param body string JSON
---@return string? response JSON
---@return karl.Error? err
function webhook.review(body)
  local result, err = call.finish(core.review(body, configured.settings))
  if not result then
    return nil, err
  end
  return result[ANSWER]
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
  metrics.count('bad_requests_total{status="' .. status .. '"}')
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
  for name, value in pairs(options or NO_OPTIONS) do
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
  local result, err = call.finish(core.review(body, configured.settings))
  if not result then
    return refuse(err.code == "out-of-memory" and 500 or 400, tostring(err))
  end
  for i = FIRST_SERIES, #result do
    metrics.count(result[i])
  end
  if result[LOG] ~= "" then
    log.write(result[LOG])
  end
  return reply("application/json", result[ANSWER])
end

--- Serves Prometheus' metrics, in `content_by_lua`.
function webhook.serve_metrics()
  return reply("text/plain; version=0.0.4; charset=utf-8", metrics.text(configured.policy))
end

--- Serves the certificate that is in `certificate_file` now, in `ssl_certificate_by_lua`.
function webhook.serve_certificate()
  assert(configured.certificate, "configure() has not been given a certificate_file"):serve()
end

return webhook
