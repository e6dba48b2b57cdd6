-- Takes passwords and tokens out of what was observed. Each pass is linear in the text.
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local path = require("pinsh.path")
local secret_names = require("pinsh.secret_names")
local strings = require("pinsh.strings")
local uv = require("luv")

local MASK = "***"
local redact = { MASK = MASK }

local SHORTEST_SECRET = 8 -- a shorter value, such as "true", would mask ordinary words
local SHORTEST_RANDOM_RUN = 16
local FARTHEST_SLASH = 260

-- What comes before "_key" where that is a key of data, or a public one.
local plain_keys = strings.set([[
  cache composite config dedup foreign group hot i18n id idempotency index lookup map natural object order parent
  partition primary public range routing row shard shortcut sort sorting translation unique]])
-- A reference to a variable is how a secret is kept out of a file.
local HARMLESS_VALUES = { "^%${[%w_]+%??}$", "^true$", "^false$" }
local authorization_schemes = { basic = true, bearer = true, token = true }
local TOKEN_BODY = ("[%w_-]"):rep(20) .. "+"
-- `sign` is a plain text that each such token has, which is far quicker to look for than its pattern.
local token_shapes = {
  { sign = "gh", pattern = "gh[pousr]_" .. TOKEN_BODY },
  { sign = "github_pat_", pattern = "github_pat_" .. TOKEN_BODY },
  { sign = "glpat-", pattern = "glpat%-" .. TOKEN_BODY },
  { sign = "AGE-SECRET-KEY-", pattern = "AGE%-SECRET%-KEY%-" .. TOKEN_BODY },
  { sign = "xox", pattern = "xox[abprs]%-" .. TOKEN_BODY },
  { sign = "npm_", pattern = "npm_" .. ("%w"):rep(30) .. "+" },
  {
    sign = "sk-",
    pattern = "sk%-[%w_-]+",
    -- A name such as sk-learn-experiments is made of short words, and a key is not.
    mask = function(word)
      return word:find(("%w"):rep(SHORTEST_RANDOM_RUN)) and MASK
    end,
  },
}
local package_protocols = { npm = true, jsr = true, workspace = true, patch = true } -- as in npm:name@1
local path_fields = { path = true, folder = true, file = true, root = true }

---@param name string
---@return string name without a part such as "sort_key"
local function without_plain_keys(name)
  return (name:lower():gsub("%f[%w](%w+)[_-]key", function(word)
    return plain_keys[word] and word
  end))
end

---Whether a setting of this name holds a secret.
---@param name string
---@return boolean
function redact.is_secret(name)
  return secret_names.is_setting(name) and secret_names.is_setting(without_plain_keys(name))
end

---Whether a variable of this name does.
---@param name string
---@return boolean
function redact.is_secret_variable(name)
  return secret_names.is_variable(name) and secret_names.is_variable(without_plain_keys(name))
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
  if not has_scheme and package_protocols[userinfo:match("^[\"']?(%l+):")] then
    return nil
  end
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
  local start = text:match("^[\"']?[ \t]*[=:][=>]?[ \t]*()", last + 1)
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
  if not (text:find("[=:]") or text:find("--", 1, true)) then
    return text
  end
  local parts, kept = {}, 1
  for first, name, next_byte in text:gmatch("()([%w_-]+)()") do
    local is_assigned = text:find("^[\"']?[ \t]*[=:]", next_byte) or name:find("^%-%-")
    local is_secret = name:find("%l") and redact.is_secret or redact.is_secret_variable
    if first >= kept and is_assigned and is_secret(name) then
      local start, past = value_after(text, name, next_byte - #name, next_byte - 1)
      if start and past and not strings.has_any(text:sub(start, past - 1), HARMLESS_VALUES) then
        table.insert(parts, text:sub(kept, start - 1) .. MASK)
        kept = past
      end
    end
  end
  return table.concat(parts) .. text:sub(kept)
end

---@param text string
---@return string
local function mask_tokens(text)
  for _, shape in ipairs(token_shapes) do
    if text:find(shape.sign, 1, true) then
      text = text:gsub("%f[%w]" .. shape.pattern, shape.mask or MASK)
    end
  end
  return text
end

---Masks the body of each private key, in PEM's armour or PuTTY's.
---@param text string
---@return string
local function mask_private_keys(text)
  local parts, kept = {}, 1
  while true do
    local _, last = text:find("PRIVATE KEY[ BLOCK]*%-%-%-%-%-%f[\r\n\\]", kept)
    if not last then
      break
    end
    local opens = text:sub(math.max(kept, last - 50), last):find("BEGIN [%u%d ]*%-*$")
    table.insert(parts, text:sub(kept, last) .. (opens and "\n" .. MASK .. "\n" or ""))
    kept = opens and (text:find("-----END", last, true) or #text + 1) or last + 1
  end
  return ((table.concat(parts) .. text:sub(kept)):gsub("(\nPrivate%-Lines:).*", "%1 " .. MASK))
end

---Masks Maven's `<password>x</password>` and NuGet's `<add key="Password" value="x" />`.
---@param text string
---@return string
local function mask_xml(text)
  local function mask_rest(kept, name)
    return redact.is_secret(name) and kept .. MASK
  end
  if text:find("<", 1, true) then
    text = text:gsub("(<([%w_-]+)>)[^<]+", mask_rest):gsub('(%skey="([^"]*)"%s+value=")[^"]+', mask_rest)
  end
  return text
end

---Whether the text from `first` to `last` is only a part of a longer name, an address or a path.
---@param text string
---@param first integer
---@param last integer
---@return boolean
local function is_part_of_name(text, first, last)
  local before = text:sub(math.max(1, first - FARTHEST_SLASH), first - 1)
  local after = text:sub(last + 1, last + FARTHEST_SLASH)
  return (
    before:find("[%w/\\._@-]$")
    or after:find("^[%w/\\_-]")
    or after:find("^[.:]%w")
    or before:find("[/\\][%w ]*$") and after:find("^[%w ]*[/\\]")
  ) ~= nil
end

---Masks the value of a secret variable. One such as "postgres" is also an ordinary word, and is masked only where it
---stands alone.
---@param text string
---@param secret string
---@return string
local function mask_value(text, secret)
  local is_word = secret:find("^[%w._-]+$") and not (#secret >= SHORTEST_RANDOM_RUN and secret:find("%d%a"))
  return (
    text:gsub("()" .. secret:gsub("%p", "%%%0") .. "()", function(first, past)
      return not (is_word and is_part_of_name(text, first, past - 1)) and MASK
    end)
  )
end

---@param text string
---@param secrets string[]
---@return string
local function mask_text(text, secrets)
  text = mask_tokens(mask_xml(mask_private_keys(text)))
  if text:find("@", 1, true) or text:find("://", 1, true) then
    text = text:gsub("[^%s\0]+", mask_userinfo):gsub("(://%*%*%*) ([^\n\0]*)", function(masked, rest)
      local host = rest:match("^.*(@.*)") -- a password with spaces goes on up to it
      return host and masked .. host
    end)
  end
  text = mask_assignments(text)
  for _, secret in ipairs(secrets) do
    text = mask_value(text, secret)
  end
  return text
end

---@param source string
---@param at integer just past an opening quote
---@return integer past just past the closing one
local function past_string(source, at)
  while true do
    local sign, past = source:match('(["\\])()', at)
    if sign == '"' then
      return past
    end
    at = past + 1
  end
end

---@param literal string a string of JSON, with its quotes
---@param secrets string[]
---@return { masked: string|false, is_secret: boolean } verdict the text if it has to change, and what it is as a name
local function judge_string(literal, secrets)
  local text = json.decode(literal)
  local masked = mask_text(text, secrets)
  return { masked = masked ~= text and masked, is_secret = redact.is_secret(text) }
end

---Masks one string of valid JSON at a time, so that it stays JSON. All that lies under a secret's name is masked,
---unless it is the version of a package such as jsonwebtoken.
---@param source string
---@param secrets string[]
---@return string
local function mask_json(source, secrets)
  local parts, kept, depth, secret_depth = {}, 1, 0, nil
  local keys, values = {}, {} -- a lock file repeats most of its strings
  local at = source:find('["[{]')
  while at do
    local sign, past = source:sub(at, at), at + 1
    local replacement
    if sign == '"' then
      past = past_string(source, past)
      local literal, is_key = source:sub(at, past - 1), source:find("^%s*:", past)
      local known = is_key and keys or values
      known[literal] = known[literal] or judge_string(literal, is_key and {} or secrets)
      local hidden = secret_depth and not is_key and not literal:find('^"[~^]?%d+%.%d+%.%d+"$')
      replacement = hidden and MASK or known[literal].masked
      secret_depth = secret_depth or is_key and known[literal].is_secret and depth or nil
    elseif sign:find("[%d-]") then
      past = source:match("^[%w.+-]+()", at)
      replacement = secret_depth and MASK
    elseif sign:find("[[{]") then
      depth = depth + 1
    else -- a comma or a closing bracket ends a value
      secret_depth = secret_depth ~= depth and secret_depth or nil
      depth = sign == "," and depth or depth - 1
    end
    if replacement then
      table.insert(parts, source:sub(kept, at - 1) .. json.encode(replacement))
      kept = past
    end
    at = source:find('[]["{},%d-]', past)
  end
  return table.concat(parts) .. source:sub(kept)
end

---@param value any
---@param secrets string[]
---@return any
local function mask(value, secrets)
  if type(value) == "table" then
    local copy = setmetatable({}, getmetatable(value))
    for key, item in pairs(value) do
      copy[key] = path_fields[key] and item or mask(item, secrets)
    end
    return copy
  elseif type(value) ~= "string" then
    return value
  elseif value:find("^%s*[[{]") and json.decode(value) then
    return mask_json(value, secrets)
  end
  return mask_text(value, secrets)
end

---A copy of `value` with every string in it redacted, the values of this process's secret variables included.
---@generic T
---@param value T
---@return T
function redact.value(value)
  local secrets = {}
  for name, secret in pairs(uv.os_environ()) do
    -- A variable such as SSH_KEY names a file.
    if #secret >= SHORTEST_SECRET and redact.is_secret(name) and not (path.is_absolute(secret) and fs.type(secret)) then
      table.insert(secrets, secret)
    end
  end
  return mask(value, secrets)
end

---As `value`, but only what looks like a secret, so that the result is the same on every machine.
---@generic T
---@param value T
---@return T
function redact.by_shape(value)
  return mask(value, {})
end

return redact
