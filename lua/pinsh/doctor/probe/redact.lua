-- Takes passwords and tokens out of what was observed. Each pass is linear in the text.
local uv = require("luv")

local redact = {}

local MASK = "***"
local SHORTEST_SECRET = 8 -- a shorter value, such as "true", would mask ordinary words

local secret_endings =
  { "token", "password", "passwd", "secret", "_auth", "authorization", "_key", "-key", "apikey", "_pass", "_pat" }
local authorization_schemes = { basic = true, bearer = true, token = true }
local token_prefixes = { "gh[pousr]_", "github_pat_", "glpat%-", "sk%-" }

---Whether a variable or setting of this name holds a secret.
---@param name string
---@return boolean
function redact.is_secret(name)
  name = name:sub(-20):lower()
  for _, ending in ipairs(secret_endings) do
    if name:sub(-#ending) == ending then
      return true
    end
  end
  return false
end

---Masks `scheme://user:passw`, which is what a space or npm's comment sign leaves of a password.
---@param word string
---@return string?
local function mask_severed_userinfo(word)
  local first, port = word:match("://()[^/:%[]+:([^/\\].*)")
  return first and port:find("%w") and not port:find("^%d+%f[%W]") and word:sub(1, first - 1) .. MASK or nil
end

---Masks `user:password@` and `scheme://token@` in one word, and leaves `host:80/@scope` and `git@host` alone.
---@param word string
---@return string?
local function mask_userinfo(word)
  local last = word:match("^.*()@")
  if not last then
    return mask_severed_userinfo(word)
  end
  local _, scheme_end = word:find("://", 1, true)
  local has_scheme = scheme_end and scheme_end < last
  local first = has_scheme and scheme_end + 1 or word:match("^[^=:]*=[\"']?()") or 1
  local userinfo = word:sub(first, last - 1)
  local is_path = userinfo:find("^[^/:]+:%d+/") or userinfo:find("^[^/]-%f[%a]%a:[/\\]")
  local has_password = userinfo:find("^[^/:]+:") and (not is_path or has_scheme and word:find("^@[%w.-]+:%d", last))
  if has_scheme and not has_password then
    last = word:match("^[^/]*()@", first)
  end
  return last and (has_scheme or has_password) and word:sub(1, first - 1) .. MASK .. word:sub(last) or nil
end

---Where the value of the setting `name` lies, given that the name spans `first` to `last`.
---@param text string
---@param name string
---@param first integer
---@param last integer
---@return integer? start, integer? past
local function value_after(text, name, first, last)
  local start = text:match("^[\"']?[ \t]*[=:][ \t]*()", last + 1)
    or name:find("^%-%-") and text:match("^ +()", last + 1)
  if not start then
    return nil
  end
  local scheme, credentials = text:match("^(%a+) +()", start)
  start = scheme and authorization_schemes[scheme:lower()] and credentials or start
  local quote, inside = text:match("^\\?([\"'])()", start)
  if not quote and text:find("^[=:]", last + 1) then
    quote = text:sub(first - 1, first - 1):match("[\"']") -- as in echo "password=a b"
  end
  start = inside or start
  return start, text:match(quote and "^[^\n\0" .. quote .. "]+()" or "^[^%s\0;\"']+()", start)
end

---Masks the value in `password=x`, `--token x`, `"token": "x y"` and `Authorization: Bearer x`.
---@param text string
---@return string
local function mask_assignments(text)
  local parts, kept = {}, 1
  for first, name, next_byte in text:gmatch("()([%w_-]+)()") do
    if first >= kept and redact.is_secret(name) then
      local start, past = value_after(text, name, next_byte - #name, next_byte - 1)
      if start and past then
        parts[#parts + 1] = text:sub(kept, start - 1) .. MASK
        kept = past
      end
    end
  end
  return table.concat(parts) .. text:sub(kept)
end

---@return string[] patterns for the values of the environment's secret variables
local function environment_secrets()
  local secrets = {}
  for name, value in pairs(uv.os_environ()) do
    if #value >= SHORTEST_SECRET and redact.is_secret(name) then
      secrets[#secrets + 1] = value:gsub("%p", "%%%0")
    end
  end
  return secrets
end

---@param value any
---@param secrets string[]
---@return any
local function mask(value, secrets)
  if type(value) == "table" then
    local copy = setmetatable({}, getmetatable(value))
    for key, item in pairs(value) do
      copy[key] = mask(item, secrets)
    end
    return copy
  elseif type(value) ~= "string" then
    return value
  end
  for _, secret in ipairs(secrets) do
    value = value:gsub(secret, MASK)
  end
  for _, prefix in ipairs(token_prefixes) do
    value = value:gsub("%f[%w]" .. prefix .. ("[%w_-]"):rep(20) .. "+", MASK)
  end
  value = value:gsub("%f[%w]npm_" .. ("%w"):rep(30) .. "+", MASK)
  value = value:gsub("[^%s\0]+", mask_userinfo):gsub("(://%*%*%*) ([^\n\0]*)", function(masked, rest)
    local host = rest:match("^.*(@.*)") -- a password with spaces goes on up to it
    return host and masked .. host
  end)
  return mask_assignments(value)
end

---A copy of `value` with every string in it redacted.
---@generic T
---@param value T
---@return T
function redact.value(value)
  return mask(value, environment_secrets())
end

redact.text = redact.value
redact.MASK = MASK

return redact
