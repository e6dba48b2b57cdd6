---@meta pinsh.core.json

---@class pinsh.core.json
local json = {}

---Writes plain data with its keys sorted. cjson's null is null, and a byte that is not UTF-8 becomes U+FFFD.
---@param value any
---@param pretty? boolean indented, instead of on one line
---@param array_metatable table marks an empty table as an array
---@param float_text fun(value: number): string
---@return string
function json.encode(value, pretty, array_metatable, float_text) end

---Puts `filler` between the brackets of each empty array. The text need not be well formed.
---@param source string
---@param filler string
---@param most_items? integer of all its arrays and objects together; an empty one counts as having one
---@return string? filled nil when it has more items
function json.fill_empty_arrays(source, filler, most_items) end

return json
