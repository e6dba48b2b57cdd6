-- Which bash is new enough. Bash 4.4 runs the first call, and then aborts and loses its state.
local version = {}

local OLDEST_MAJOR = 5

---Reads the version that bash has in its file for what(1), since a Windows payload may be made on Linux.
---@param image string the bytes of a bash
---@return string? problem if it is too old
function version.find_fault(image)
  local whole, major = image:match("@%(#%)Bash version ((%d+)[%d.]*)")
  if major and tonumber(major) < OLDEST_MAJOR then
    return ("it is bash %s, and pinsh needs %d.0 or later"):format(whole, OLDEST_MAJOR)
  end
end

return version
