-- Finds the checks whose symptoms are in a failed command's output, and the part of it that they are shown.
local core_text = require("pinsh.core.text")
local redact = require("pinsh.doctor.probe.redact")

local symptoms = {}

local BLOCK_BYTES, MOST_BLOCKS, LONGEST_LINE = 16 << 10, 8, 1000
local CR_PICTURE = "\u{240D}"

---A check that an output points to.
---@class pinsh.Match
---@field id string
---@field quick? boolean
---@field weak boolean only one of its clues is in the output, and none of its symptoms
---@field needle string the longest text that matched, normalized

---Valid UTF-8 with no escapes, and LF line ends. A lone CR stays, since it is the sign of a script with CRLF.
---@param output string
---@return string
function symptoms.plain(output)
  local marked = core_text.decode(output):gsub("\r\n", "\n"):gsub("\r", CR_PICTURE)
  return (core_text.render(marked):gsub(CR_PICTURE, "\r"))
end

---Without what differs between two printings of one message: letter case, the locale's quotes, and the line breaks
---and bars with which PowerShell fits it to the window.
---@param printed string
---@return string
local function normalized(printed)
  return (printed:gsub("[%s|'\"`]+", ""):gsub("\xE2\x80[\x98\x99\x9C\x9D]", ""):lower())
end

---@param output string plain
---@param text string
---@return boolean
function symptoms.contains(output, text)
  local needle = normalized(text)
  return needle ~= "" and normalized(output):find(needle, 1, true) ~= nil
end

---@param haystack string normalized
---@param texts? string[]
---@return string? needle
local function longest_in(haystack, texts)
  local longest
  for _, text in ipairs(texts or {}) do
    local needle = normalized(text)
    if #needle > #(longest or "") and haystack:find(needle, 1, true) then
      longest = needle
    end
  end
  return longest
end

---@param checks pinsh.Declaration[]
---@param output string plain
---@return pinsh.Match[] matches the check with the longest matching symptom first, since it knows this failure best
function symptoms.match(checks, output)
  local haystack, matches, position = normalized(output), {}, {}
  for index, check in ipairs(checks) do
    local symptom = longest_in(haystack, check.symptoms)
    local needle = symptom or longest_in(haystack, check.clues)
    if needle then
      table.insert(matches, { id = check.id, quick = check.quick, weak = not symptom, needle = needle })
      position[check.id] = index
    end
  end
  table.sort(matches, function(a, b)
    if a.weak ~= b.weak then
      return b.weak
    end
    return #a.needle > #b.needle or #a.needle == #b.needle and position[a.id] < position[b.id]
  end)
  return matches
end

---Blocks of whole lines. Of an overlong line only the two ends are kept, so that a check's patterns stay cheap.
---@param output string
---@return string[]
local function blocks_of(output)
  local blocks, lines, size = {}, {}, 0
  for line in output:gmatch("[^\n]+") do
    if #line > 2 * LONGEST_LINE then
      line = core_text.decode(line:sub(1, LONGEST_LINE) .. " … " .. line:sub(-LONGEST_LINE))
    end
    table.insert(lines, line)
    size = size + #line
    if size >= BLOCK_BYTES then
      table.insert(blocks, table.concat(lines, "\n"))
      lines, size = {}, 0
    end
  end
  table.insert(blocks, table.concat(lines, "\n"))
  return blocks
end

---What the checks are shown, with secrets redacted: all of a short output, and of a long one the end and the parts
---around the last place of each match.
---@param output string plain
---@param matches pinsh.Match[]
---@return string
function symptoms.excerpt(output, matches)
  local blocks = blocks_of(output)
  if #blocks > MOST_BLOCKS then
    local is_wanted, found, kept = { [#blocks - 1] = true, [#blocks] = true }, {}, {}
    for index = #blocks, 1, -1 do
      local haystack = normalized(blocks[index])
      for rank = 1, math.min(#matches, MOST_BLOCKS) do
        if not found[rank] and haystack:find(matches[rank].needle, 1, true) then
          found[rank], is_wanted[index - 1], is_wanted[index], is_wanted[index + 1] = true, true, true, true
        end
      end
    end
    for index, block in ipairs(blocks) do
      if is_wanted[index] then
        table.insert(kept, block)
      end
    end
    blocks = kept
  end
  return redact.value(table.concat(blocks, "\n"))
end

return symptoms
