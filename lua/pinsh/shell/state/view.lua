-- A shell's state before a command, for code that only looks at it. The checkpoint is read when it is first needed.
local checkpoint = require("pinsh.shell.state.checkpoint")
local env = require("pinsh.env")

local view = {}

---@class pinsh.StateView
---@field private read? fun(): pinsh.Checkpoint?
---@field private saved? pinsh.Checkpoint
---@field inherited fun(): table<string, string> the environment that a clean shell starts with
local View = {}
View.__index = View

---@param read fun(): pinsh.Checkpoint?
---@param inherited fun(): table<string, string>
---@return pinsh.StateView
function view.new(read, inherited)
  return setmetatable({ read = read, inherited = inherited }, View)
end

---@return pinsh.Checkpoint? saved nil for a shell that will start clean
function View:checkpoint()
  if self.read then
    self.saved, self.read = self.read(), nil
  end
  return self.saved
end

---@param name string
---@return string? value that a program would get
function View:exported(name)
  local saved = self:checkpoint()
  if saved then
    return checkpoint.exported(saved, name)
  end
  return env.find(self.inherited(), name)
end

return view
