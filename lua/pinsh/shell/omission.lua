-- The notices about what a result leaves out of a stream, and where the rest is.
local omission = {}

---@param view pinsh.View
---@return string
local function whereabouts(view)
  if not view.path then
    return ("It could not be saved (%s)."):format(view.problem or "there is no spill file")
  elseif view.unsaved == 0 then
    return "All of it is in " .. view.path
  end
  local lacking = "Its last %d bytes could not be saved (%s); the first %d are in %s"
  return lacking:format(view.unsaved, view.problem or "maxSpillBytes", view.saved, view.path)
end

---@param view pinsh.View
---@return string
function omission.truncated(view)
  local cut = "%s was truncated: the last %d bytes are shown, and the %d before them were dropped. %s"
  return cut:format(view.name, view.shown, view.dropped, whereabouts(view))
end

---@param view pinsh.View
---@param encoding? pinsh.Encoding
---@return string
function omission.lossy(view, encoding)
  local lossy = "%s has bytes that are not %s, shown as U+FFFD. If it is text, run it with `encoding` set (gbk, "
    .. "shift_jis, windows-1252, utf-16le), or convert the raw bytes. %s"
  return lossy:format(view.name, encoding or "utf-8", whereabouts(view))
end

return omission
