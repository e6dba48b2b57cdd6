-- Puts a mark in the place of each secret in a text that the model will read.
local environment = require("pinsh.shell.bash.environment")
local secret_variables = require("pinsh.shell.safety.secret_variables")

local secrets = {}

-- A secret is looked for by this many bytes at each of its ends, so that one end survives a line break.
local ANCHOR_BYTES = 8

-- How much of its beginning or end is taken for a secret: at the edge of any line, and where a text was cut.
local LINE_FRAGMENT_BYTES, CUT_FRAGMENT_BYTES = 12, 4

local LINE_FEED = 10

---@class pinsh.Secrets
---@field private config pinsh.ShellConfig
---@field private shortest integer no shorter text can show one
---@field private found? pinsh.Secret[]
local Secrets = {}
Secrets.__index = Secrets

---The secrets that shells with this config inherit, even if `shell.secrets` is false.
---@param config pinsh.ShellConfig
---@return pinsh.Secrets
function secrets.new(config)
  local shortest = type(config.secrets) == "table" and ANCHOR_BYTES or LINE_FRAGMENT_BYTES
  return setmetatable({ config = config, shortest = shortest }, Secrets)
end

local NONE = setmetatable({ shortest = math.maxinteger, found = {} }, Secrets)
local by_config = setmetatable({}, { __mode = "k" })

---The secrets that are hidden from the model under this config.
---@param config pinsh.ShellConfig
---@return pinsh.Secrets
function secrets.of(config)
  if config.secrets == false then
    return NONE
  end
  by_config[config] = by_config[config] or secrets.new(config)
  return by_config[config]
end

---@private
---@return pinsh.Secret[]
function Secrets:all()
  if not self.found then -- not sooner, as a call without output has no use for them
    local variables = environment.build("", {}, { changes = self.config.env })
    self.found = secret_variables.find(variables, self.config)
  end
  return self.found
end

---@return boolean
function Secrets:any()
  return self:all()[1] ~= nil
end

---Replaces stretches of a text that start with `anchor`.
---@param text string
---@param anchor string
---@param mark string
---@param last_of fun(first: integer): integer? where the stretch that starts there ends, if it is to be replaced
---@return string
local function replace(text, anchor, mark, last_of)
  local parts, kept, first = {}, 1, text:find(anchor, 1, true)
  while first do
    local last = last_of(first)
    if last then
      table.insert(parts, text:sub(kept, first - 1) .. mark)
      kept = last + 1
    end
    first = text:find(anchor, (last or first) + 1, true)
  end
  return table.concat(parts) .. text:sub(kept)
end

---Follows a secret through a text, across the line breaks that a terminal or `fold` has put into it.
---@param text string
---@param first integer
---@param secret string
---@return integer? last of the whole secret, or of a beginning of it that reaches the end of a line
local function follow(text, first, secret)
  local at, matched, last = first, 0, nil
  while matched < #secret do
    local byte = text:byte(at)
    if byte == secret:byte(matched + 1) then
      matched = matched + 1
    elseif (byte or LINE_FEED) == LINE_FEED and text:byte(at - 1) ~= LINE_FEED and at <= #text + 1 then
      last = matched >= LINE_FRAGMENT_BYTES and at - 1 or nil
    else
      return last
    end
    at = at + 1
  end
  return at - 1
end

---@param text string
---@param secret string
---@param mark string
---@return string
local function hide_beginnings(text, secret, mark)
  return replace(text, secret:sub(1, ANCHOR_BYTES), mark, function(first)
    return follow(text, first, secret)
  end)
end

---Hides each secret that is whole or wrapped, and its beginning or its end where that touches the edge of a line, as
---after `cut -c`.
---@param text string
---@return string
function Secrets:hide(text)
  if #text < self.shortest then
    return text
  end
  for _, secret in ipairs(self:all()) do
    if text:find(secret.text, 1, true) then
      text = replace(text, secret.text, secret.mark, function(first)
        return first + #secret.text - 1
      end)
    end
  end
  for _, secret in ipairs(self:all()) do
    -- The first and last lines of a private key are those of any key.
    if not secret.text:find("\n", 1, true) then
      if text:find(secret.text:sub(1, ANCHOR_BYTES), 1, true) then
        text = hide_beginnings(text, secret.text, secret.mark)
      end
      if text:find(secret.text:sub(-ANCHOR_BYTES), 1, true) then
        text = hide_beginnings(text:reverse(), secret.text:reverse(), secret.mark:reverse()):reverse()
      end
    end
  end
  return text
end

---@param text string
---@param secret string
---@return integer bytes at the end of the text that are a beginning of the secret, but not all of it
local function overlap(text, secret)
  local initial = secret:sub(1, 1)
  local first = text:find(initial, math.max(#text - #secret + 2, 1), true)
  while first and text:sub(first) ~= secret:sub(1, #text - first + 1) do
    first = text:find(initial, first + 1, true)
  end
  return first and #text - first + 1 or 0
end

---As `hide`, for a text whose beginning or end may have been cut off.
---@param text string
---@return string
function Secrets:hide_excerpt(text)
  if #text < CUT_FRAGMENT_BYTES then
    return text
  end
  text = self:hide(text)
  for _, secret in ipairs(self:all()) do
    if #text >= ANCHOR_BYTES and secret.text:find(text, 1, true) then
      return secret.mark
    end
    local leading = overlap(text:sub(1, #secret.text):reverse(), secret.text:reverse())
    if leading >= CUT_FRAGMENT_BYTES then
      text = secret.mark .. text:sub(leading + 1)
    end
    local trailing = overlap(text, secret.text)
    if trailing >= CUT_FRAGMENT_BYTES then
      text = text:sub(1, -trailing - 1) .. secret.mark
    end
  end
  return text
end

---How much of the end of some output must wait for what follows, because a secret may be starting there. The last
---letters of an ordinary word do not wait.
---@param output string
---@return integer bytes
function Secrets:unfinished(output)
  local most = 0
  if output == "" then
    return most
  end
  for _, secret in ipairs(self:all()) do
    if output:sub(-#secret.text) == secret.text then
      return 0
    end
    local bytes = overlap(output, secret.text)
    if bytes > most and (bytes >= CUT_FRAGMENT_BYTES or not output:sub(-bytes - 1, -bytes - 1):find("%w")) then
      most = bytes
    end
  end
  return most
end

---@param text string
---@return string? mark one that the text has, also if a backslash was put before its brackets
function Secrets:mark_in(text)
  if not text:find("[hidden ", 1, true) then
    return nil
  end
  for _, secret in ipairs(self:all()) do
    local open = secret.mark:sub(1, -2)
    if text:find(secret.mark, 1, true) or text:find(open .. "\\]", 1, true) then
      return secret.mark
    end
  end
end

return secrets
