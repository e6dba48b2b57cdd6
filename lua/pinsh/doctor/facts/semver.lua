-- Versions and ranges as npm reads them, for `engines` and the like.

---@class pinsh.Version the numbers end at the first that is left out or written as x
---@field [integer] integer
---@field prerelease? string[]

---@alias pinsh.Comparator { [1]: string, [2]: pinsh.Version }

local LARGEST_NUMBER = (1 << 53) - 1
local LONGEST_VERSION, LONGEST_RANGE = 256, 4096
local WILDCARDS = { x = true, X = true, ["*"] = true }
local ORDERS = {
  ["<"] = { [-1] = true },
  ["<="] = { [-1] = true, [0] = true },
  ["="] = { [0] = true },
  [">="] = { [0] = true, [1] = true },
  [">"] = { [1] = true },
}

---@param text string such as "rc.1"
---@return string[]?
local function identifiers(text)
  local list = {}
  for word in (text .. "."):gmatch("([^.]*)%.") do
    if not word:find("^[%w-]+$") or word:find("^0%d+$") then
      return nil
    end
    table.insert(list, word)
  end
  return list
end

---@param text string such as "v1.2.3-rc.1+build", "1.x" or "*"
---@return pinsh.Version?
local function parse(text)
  local numbers, tail = text:gsub("%+[%w.-]+$", ""):match("^v?([^-]*)(.*)$")
  local version, parts = {}, 0
  for part in (numbers .. "."):gmatch("([^.]*)%.") do
    local number = part:find("^%d+$") and not part:find("^0%d") and tonumber(part)
    parts = parts + 1
    if parts > 3 or not (WILDCARDS[part] or number and number <= LARGEST_NUMBER) then
      return nil
    elseif number and #version == parts - 1 then
      version[parts] = number
    end
  end
  local prerelease = identifiers(tail:sub(2))
  if tail ~= "" and not (prerelease and parts == 3) then
    return nil
  end
  version.prerelease = #version == 3 and prerelease or nil
  return version
end

---@return integer order -1, 0 or 1
local function order_of(a, b)
  return a < b and -1 or a > b and 1 or 0
end

---@param a pinsh.Version
---@param b pinsh.Version
---@return integer order
local function compare_numbers(a, b)
  for index = 1, 3 do
    if (a[index] or 0) ~= (b[index] or 0) then
      return order_of(a[index] or 0, b[index] or 0)
    end
  end
  return 0
end

---A release follows its prereleases. Among those, numbers come before words and a shorter list before a longer.
---@param a? string[]
---@param b? string[]
---@return integer order
local function compare_prereleases(a, b)
  if not (a and b) then
    return a and -1 or b and 1 or 0
  end
  for index = 1, math.min(#a, #b) do
    local x, y = tonumber(a[index]:match("^%d+$")), tonumber(b[index]:match("^%d+$"))
    if a[index] ~= b[index] then
      return x and y and order_of(x, y) or x and -1 or y and 1 or order_of(a[index], b[index])
    end
  end
  return order_of(#a, #b)
end

---The first release that differs from `version` within its first `count` numbers.
---@param version pinsh.Version
---@param count integer
---@return pinsh.Version
local function bump(version, count)
  local bumped = table.move(version, 1, count, 1, {})
  bumped[count] = bumped[count] + 1
  return bumped
end

---@param version pinsh.Version
---@return pinsh.Comparator comparator for what comes before it and before its prereleases
local function before(version)
  return { "<", { version[1], version[2], version[3], prerelease = { "0" } } }
end

---How many leading numbers an operator holds fixed.
---@param operator string
---@param version pinsh.Version
---@return integer
local function fixed_numbers(operator, version)
  if operator == "^" then
    for index, number in ipairs(version) do
      if number > 0 then
        return index
      end
    end
  end
  return operator:find("~") and math.min(#version, 2) or #version
end

---The plain comparisons that one word of a range stands for.
---@param word string
---@return pinsh.Comparator[]?
local function comparators(word)
  local operator, rest = word:match("^([<>=~^]*)(.*)$")
  local version = parse(rest)
  operator = operator == "" and "=" or operator:gsub("^~>", "~"):gsub("^([~^])=$", "%1")
  if not version or not (ORDERS[operator] or operator == "~" or operator == "^") then
    return nil
  elseif #version == 0 then
    return (operator == "<" or operator == ">") and { before({}) } or {}
  elseif operator == ">=" or #version == 3 and ORDERS[operator] then
    return { { operator, version } }
  elseif operator == "<" then
    return { before(version) }
  end
  local past = bump(version, fixed_numbers(operator, version))
  if operator == ">" then
    return { { ">=", past } }
  elseif operator == "<=" then
    return { before(past) }
  end
  return { { ">=", version }, before(past) }
end

---Whether a version meets every word of one alternative. A prerelease does so only if a word names a prerelease of
---the same numbers.
---@param version pinsh.Version
---@param alternative string
---@return boolean? met nil if it is not a range
---@return boolean? unbounded it is `*`, however it is spelled
local function meets(version, alternative)
  local from, to = alternative:match("^ ?(%S+) %- (%S+) ?$")
  local words = from and (">=%s <=%s"):format(from, to) or alternative:gsub("([<>=~^]) ", "%1")
  local met, invited, unbounded = true, not version.prerelease, true
  for word in words:gmatch("%S+") do
    local list = comparators(word)
    if not list then
      return nil
    end
    for _, comparator in ipairs(list) do
      local operator, bound = comparator[1], comparator[2]
      local order = compare_numbers(version, bound)
      if order == 0 then
        invited = invited or bound.prerelease ~= nil
        order = compare_prereleases(version.prerelease, bound.prerelease)
      end
      unbounded = unbounded and operator == ">=" and not bound.prerelease and compare_numbers(bound, {}) == 0
      met = met and ORDERS[operator][order] == true
    end
  end
  return met and invited, unbounded
end

---@type pinsh.Fact
local satisfies = {
  params = { "text", "text" },
  pure = true,
  observe = function(_, text, range)
    local version = #text <= LONGEST_VERSION and parse(text:match("^%s*(%S+)%s*$") or "")
    if not version or #version < 3 then
      return nil, "it is not a version"
    elseif #range > LONGEST_RANGE then
      return nil, ("the range has over %d bytes"):format(LONGEST_RANGE)
    end
    local any, releases_only = false, false
    for alternative in (range:gsub("%s+", " ") .. "||"):gmatch("(.-)||") do
      local met, unbounded = meets(version, alternative)
      if met == nil then
        return nil, "it is not a range"
      end
      any, releases_only = any or met, releases_only or unbounded == true
    end
    -- npm reduces a range with such an alternative to that one.
    return any and not (releases_only and version.prerelease)
  end,
}

return { members = { satisfies = satisfies } }
