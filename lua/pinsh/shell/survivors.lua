-- The processes that outlive their shell, and the output that earlier commands write when no call is reading.
local secrets = require("pinsh.shell.safety.secrets")
local stream = require("pinsh.shell.output.stream")

local survivors = {}

local LATE_BYTES = 2048

---@class pinsh.Survivors
---@field private config pinsh.ShellConfig
---@field private lingering table<pinsh.Bash, true>
---@field private late table<string, pinsh.Stream[]> by name, oldest first
local Survivors = {}
Survivors.__index = Survivors

---@param config pinsh.ShellConfig
---@return pinsh.Survivors
function survivors.new(config)
  return setmetatable({ config = config, lingering = {}, late = {} }, Survivors)
end

---Keeps what a shell's pipes have had outside any call.
---@param shell pinsh.Bash
function Survivors:collect(shell)
  for _, output in ipairs(shell:take_late_output()) do
    self.late[output.name] = self.late[output.name] or {}
    table.insert(self.late[output.name], output)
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

---Shows the end of some streams as one text, and names the file of each that is not shown whole.
---@param name string
---@param outputs pinsh.Stream[]
---@param hidden pinsh.Secrets of which a cut may leave a part
---@return string
local function late_notice(name, outputs, hidden)
  local room, dropped, text, files = LATE_BYTES, 0, "", {}
  for index = #outputs, 1, -1 do
    local output = outputs[index]
    local view = output:view(nil, 0, room)
    text, dropped = hidden:hide_excerpt(view.rendered):gsub("[^\n]$", "%0\n") .. text, dropped + view.dropped
    room = view.dropped > 0 and 0 or room - view.stop
    if view.dropped > 0 then
      local file, problem = output:file()
      table.insert(files, 1, file and "all in " .. file or "not saved whole, as " .. problem)
    end
    output.capture:free()
  end
  local cut = dropped > 0 and (", without its first %d bytes (%s)"):format(dropped, table.concat(files, "; ")) or ""
  return ("Late %s, written between calls by an earlier command%s:\n%s"):format(name, cut, (text:gsub("\n$", "")))
end

---Adds a notice for each stream that has had late output.
---@param notices string[]
function Survivors:report(notices)
  for shell in pairs(self.lingering) do
    self:collect(shell)
  end
  for _, name in ipairs(stream.NAMES) do
    if self.late[name] then
      table.insert(notices, late_notice(name, self.late[name], secrets.of(self.config)))
      self.late[name] = nil
    end
  end
end

return survivors
