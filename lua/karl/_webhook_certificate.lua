--- Serves the certificate that is on disk now. nginx itself reads it only as it starts or reloads.
local metrics = require("karl._webhook_metrics")
local ssl = require("ngx.ssl")

---@class karl.CertificatePair
---@field pem string both files' text
---@field chain ffi.cdata*
---@field key ffi.cdata*

---@class karl.Certificate
---@field paths string[] of the certificate and of its key
---@field good karl.CertificatePair the last that worked
---@field complaint? string the last that was logged
local Certificate = {}
Certificate.__index = Certificate

local ERRORS = "certificate_errors_total"

---@param path string
---@return string
local function read(path)
  local file = assert(io.open(path, "rb"))
  local text, err = file:read("*a")
  file:close()
  return assert(text, err)
end

---@return karl.CertificatePair
function Certificate:read()
  local chain, key = read(self.paths[1]), read(self.paths[2])
  if self.good and self.good.pem == chain .. key then
    return self.good
  end
  return {
    pem = chain .. key,
    chain = assert(ssl.parse_pem_cert(chain)),
    key = assert(ssl.parse_pem_priv_key(key)),
  }
end

--- It is here that OpenSSL refuses a key that is not the certificate's.
---@param pair karl.CertificatePair
---@return karl.CertificatePair
local function use(pair)
  assert(ssl.clear_certs())
  assert(ssl.set_cert(pair.chain))
  assert(ssl.set_priv_key(pair.key))
  return pair
end

--- For one handshake. Those are rare, as the API server keeps its connections. While the files are
--- half written, the last good pair goes on.
function Certificate:serve()
  local is_good, result = pcall(function()
    return use(self:read())
  end)
  if is_good then
    if result ~= self.good then
      ngx.log(ngx.NOTICE, "karl: serving the renewed certificate in ", self.paths[1])
    end
    self.good, self.complaint = result, nil
    return
  end
  metrics.count(ERRORS)
  if result ~= self.complaint then
    self.complaint = result
    ngx.log(ngx.ERR, "karl: can't use ", self.paths[1], ", so the last pair stays: ", result)
  end
  use(self.good)
end

--- Raises an error unless both files can be read.
---@param certificate_path string
---@param key_path string
---@return karl.Certificate
function Certificate.new(certificate_path, key_path)
  local self = setmetatable({ paths = { certificate_path, key_path } }, Certificate)
  self.good = self:read()
  metrics.declare(ERRORS)
  return self
end

return Certificate
