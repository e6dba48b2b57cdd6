-- Which names of variables and settings say that they hold a key, a token or a password.
local strings = require("pinsh.strings")

local secret_names = {}

local LONGEST_ENDING = 20

local ENDINGS = strings.words([[
  token password passwd passphrase secret _auth authorization _key -key -key-data apikey accesskey privatekey secretkey
  _pass _pwd _pat]])

-- Each ending has one of these. Every start looks at every variable, and this rules most of them out quickly.
local STEMS = strings.words("token pass secret auth key _pwd _pat")

---Whether the name ends with a word such as "token", as that of a setting does.
---@param name string
---@return boolean
function secret_names.is_setting(name)
  name = name:sub(-LONGEST_ENDING):lower()
  for _, ending in ipairs(ENDINGS) do
    if name:sub(-#ending) == ending then
      return true
    end
  end
  return name == "auth"
end

---Whether the name has such a word anywhere. That of a variable often goes on after it, as in GH_TOKEN_2.
---@param name string
---@return boolean
function secret_names.is_variable(name)
  if not strings.has_any(name:lower(), STEMS, true) then
    return false
  end
  for past in name:gmatch("%w()%f[%W]") do
    if secret_names.is_setting(name:sub(math.max(1, past - LONGEST_ENDING), past - 1)) then
      return true
    end
  end
  return false
end

return secret_names
