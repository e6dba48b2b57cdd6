-- lua widths.lua FOLDER >core/text/widths.inc: writes the table of character widths from the Unicode Character
-- Database in FOLDER, which is /usr/share/unicode with Debian's unicode-data.
local folder = assert(arg[1], "usage: lua widths.lua FOLDER")

local SOFT_HYPHEN = 0xAD -- a format character that terminals draw

local widths = {}

-- Gives a width to the characters that have one of `values` in a file of `FIRST..LAST ; VALUE` lines.
local function assign(file, values, width)
  for line in io.lines(folder .. "/" .. file) do
    local first, last, value = line:match("^(%x+)%.?%.?(%x*)%s*;%s*([%w_]+)")
    if values[value] then
      for point = tonumber(first, 16), tonumber(last ~= "" and last or first, 16) do
        widths[point] = width
      end
    end
  end
end

assign("EastAsianWidth.txt", { W = true, F = true }, 2)
assign("extracted/DerivedGeneralCategory.txt", { Mn = true, Me = true, Cf = true }, 0)
assign("HangulSyllableType.txt", { V = true, T = true }, 0) -- they join the syllable before them
assign("PropList.txt", { Prepended_Concatenation_Mark = true }, nil)
widths[SOFT_HYPHEN] = nil

local version = io.lines(folder .. "/EastAsianWidth.txt")():match("%d+%.%d+%.%d+")
print(("/* Written by core/cmake/widths.lua from Unicode %s: the ranges whose width is not 1. */"):format(version))
local first = 0
for point = 1, 0x110000 do
  if widths[point] ~= widths[first] then
    if widths[first] then
      print(("{0x%04X, 0x%04X, %d},"):format(first, point - 1, widths[first]))
    end
    first = point
  end
end
