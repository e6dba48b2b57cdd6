-- Finds the secrets among a shell's inherited variables, and each way in which a program may print one.
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local path = require("pinsh.path")
local secret_names = require("pinsh.secret_names")
local strings = require("pinsh.strings")

local secret_variables = {}

-- In characters. A shorter value is too often an ordinary word, unless the config says that it is a secret.
local SHORTEST, SHORTEST_NAMED = 16, 8

-- A name that ends with one of these, such as SSH_AUTH_SOCK or TOKEN_URL, tells where a secret is or what it is called.
local ABOUT_A_SECRET = strings.set([[
  ARN AUDIENCE CMD COMMAND DIR DIRECTORY DOMAIN EMAIL ENDPOINT FILE FOLDER HELPER HOST ISSUER LOCATION
  METHOD MODE NAME PATH PROVIDER SOCK SOCKET TYPE URI URL USER USERNAME]])

local RANDOM_RUN = ("[%w+/]"):rep(SHORTEST)

---@class pinsh.Secret
---@field text string
---@field mark string what stands for it

---@param name string
---@param config pinsh.ShellConfig
---@return boolean listed in `shell.secrets`, where `*` stands for any text
local function is_listed(name, config)
  local patterns = config.secrets
  if type(patterns) ~= "table" then
    return false
  end
  for _, pattern in ipairs(patterns) do
    if name:upper():find("^" .. pattern:upper():gsub("%p", "%%%0"):gsub("%%%*", ".*") .. "$") then
      return true
    end
  end
  return false
end

---@param name string
---@param value string
---@return boolean
local function is_secret(name, value)
  name = name:upper()
  -- The underscore lets a bare KEY or PASS count.
  if name == "PWD" or name:find("^GIT_CONFIG_KEY_") or not secret_names.is_variable("_" .. name) then
    return false
  end
  local file = path.slashed(home.expand(value))
  local names_a_file = path.is_absolute(file) and not file:find("^//") and fs.type(file) -- a share could take long
  return not (ABOUT_A_SECRET[name:match("%w*$")] or names_a_file)
end

---@param text string
---@param shortest integer
---@return boolean
local function is_long(text, shortest)
  return (utf8.len(text) or #text) >= shortest
end

---@param value string
---@return string[] passwords of the URLs in it, as they are written and without their percent escapes
local function url_passwords(value)
  local passwords = {}
  if not value:find("://", 1, true) then
    return passwords
  end
  for password in value:gmatch("://[^%s:/@]*:([^%s/]+)@") do
    table.insert(passwords, password)
    table.insert(passwords, (password:gsub("%%(%x%x)", function(hex)
      return string.char(tonumber(hex, 16))
    end)))
  end
  return passwords
end

---@param secret string
---@return string[] spellings as it is, and as `declare -p`, JSON, `set -x` and a URL have it
local function spellings_of(secret)
  local spellings = {
    secret,
    (secret:gsub('["\\$`]', "\\%0")),
    (secret:gsub('["\\]', "\\%0")),
    (secret:gsub("'", [['\'']])),
    (secret:gsub("[^%w._~-]", function(byte)
      return ("%%%02X"):format(byte:byte())
    end)),
  }
  -- Each line of a private key is a secret too, but its "-----BEGIN" line is not.
  for line in secret:gmatch("[^\r\n]+") do
    if line:find(RANDOM_RUN) then
      table.insert(spellings, line:match("%S.*%S"))
    end
  end
  return spellings
end

---@param variables table<string, string>
---@param config pinsh.ShellConfig
---@return pinsh.Secret[] secrets the longest first, as one may hold another
function secret_variables.find(variables, config)
  local marks, secrets = {}, {}
  local function add(secret, mark)
    for _, text in ipairs(spellings_of(secret)) do
      -- Of two variables with one value, the same one is named each time.
      if not mark:find(text, 1, true) and (not marks[text] or mark < marks[text]) then
        marks[text] = mark
      end
    end
  end
  for name, value in pairs(variables) do
    value = value:match("^%s*(.*%S)") or ""
    if
      is_long(value, SHORTEST) and is_secret(name, value)
      or is_long(value, SHORTEST_NAMED) and is_listed(name, config)
    then
      add(value, ("[hidden value of %s]"):format(name))
    end
    for _, password in ipairs(url_passwords(value)) do
      if is_long(password, SHORTEST) then
        add(password, ("[hidden password in %s]"):format(name))
      end
    end
  end
  for text, mark in pairs(marks) do
    table.insert(secrets, { text = text, mark = mark })
  end
  table.sort(secrets, function(a, b)
    return #a.text > #b.text or #a.text == #b.text and a.text < b.text
  end)
  return secrets
end

return secret_variables
