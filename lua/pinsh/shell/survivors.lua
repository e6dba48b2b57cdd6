-- The processes that outlive their shell, and the output that earlier commands write when no call is reading.
local stream = require("pinsh.shell.output.stream")

local survivors = {}

local LATE_BYTES = 2048

---@class pinsh.Survivors
---@field private lingering table<pinsh.Bash, true>
---@field private late table<string, { text: string, dropped: integer }> by the stream's name
local Survivors = {}
Survivors.__index = Survivors

---@return pinsh.Survivors
function survivors.new()
  return setmetatable({ lingering = {}, late = {} }, Survivors)
end

---Keeps the end of what a shell's pipes have had outside any call.
---@param shell pinsh.Bash
function Survivors:collect(shell)
  for _, output in ipairs(shell:take_late_output()) do
    local view, late = output:view(nil, 0, LATE_BYTES), self.late[output.name] or { text = "", dropped = 0 }
    output.capture:free()
    local text = late.text .. view.rendered:gsub("[^\n]$", "%0\n")
    local first = #text > LATE_BYTES + 1 and (text:find("\n", -LATE_BYTES - 1, true) or 0) + 1 or 1
    first = math.min(first, #late.text + 1)
    self.late[output.name] = { text = text:sub(first), dropped = late.dropped + view.dropped + first - 1 }
  end
end

---Takes over a shell that has ended, until its last process has. Its folder is no longer needed.
---@param shell pinsh.Bash
function Survivors:adopt(shell)
  shell:remove_folder()
  self.lingering[shell] = true
  shell.closed:on(function()
    self.lingering[shell] = nil
    self:collect(shell)
  end)
end

---@return pinsh.Bash[]
function Survivors:shells()
  local shells = {}
  for shell in pairs(self.lingering) do
    table.insert(shells, shell)
  end
  return shells
end

---Adds a notice for each stream that has had late output.
---@param notices string[]
function Survivors:report(notices)
  for shell in pairs(self.lingering) do
    self:collect(shell)
  end
  for _, name in ipairs(stream.NAMES) do
    local late = self.late[name]
    if late then
      local cut = late.dropped > 0 and (", without its first %d bytes"):format(late.dropped) or ""
      local text = late.text:gsub("\n$", "")
      table.insert(notices, ("Late %s, written between calls by an earlier command%s:\n%s"):format(name, cut, text))
      self.late[name] = nil
    end
  end
end

return survivors
