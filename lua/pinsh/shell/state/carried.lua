-- What passes from one call to the next beside the checkpoint: $?, PIPESTATUS, the history, the traps of
-- `shell.startup` and what strict mode must put back. It lasts from one clean shell to the next.
local strict_mode = require("pinsh.shell.state.strict_mode")

local carried = {}

local HISTORY_SIZE, REMEMBERED_BYTES = 500, 4096

---@class pinsh.Carried
---@field status integer of the last command
---@field history string[]
---@field private pipe_status? integer[] of the last command
---@field private startup_code? string sets the traps of `shell.startup`
---@field private lapse? pinsh.Lapse which the shell's newest state still needs
---@field private aliases_keyword? boolean
---@field private running? { effects: pinsh.Effects, state: pinsh.StateView } a call, and the state before it
local Carried = {}
Carried.__index = Carried

---@param startup_code? string
---@return pinsh.Carried
function carried.new(startup_code)
  return setmetatable({ status = 0, history = {}, startup_code = startup_code }, Carried)
end

---Readies the request of a call or a job.
---@param request pinsh.ShellRequest
---@return boolean has_traps it will run with traps of `shell.startup`
function Carried:adapt(request)
  table.insert(request.prologue, self.startup_code)
  request.appendable = request.appendable and not self.aliases_keyword
  return self.startup_code ~= nil
end

---Only a pipeline can set PIPESTATUS, so a command that reads it is given one in front.
---@private
---@param request pinsh.ShellRequest
function Carried:restore_pipe_status(request)
  local codes, status = self.pipe_status or {}, self.status
  if codes[2] and request.appendable and request.command:find("PIPESTATUS", 1, true) then
    local was_negated = status ~= codes[#codes] and (status == 0 or math.max(table.unpack(codes)) == 0)
    local pipeline = "(\\builtin exit " .. table.concat(codes, ")|(\\builtin exit ") .. "); "
    request.code = (was_negated and "! " or "") .. pipeline .. request.code
  end
end

---Gives a call's request what the last call left.
---@param request pinsh.ShellRequest
---@param state pinsh.StateView from before it
---@return string? remembered what `history` gets
function Carried:begin_call(request, state)
  if self.lapse then
    table.insert(request.prologue, 1, strict_mode.code(self.lapse))
  end
  self:restore_pipe_status(request)
  self.aliases_keyword = self.aliases_keyword or request.effects.aliases_keyword
  self.running = { effects = request.effects, state = state }
  if #request.command > REMEMBERED_BYTES then
    return nil
  end
  table.insert(self.history, request.command)
  if #self.history > HISTORY_SIZE then
    table.remove(self.history, 1)
  end
  return request.command
end

---Takes note that the changes of the running call, if there is one, are kept.
---@param flags string its shell's $- as it ended
function Carried:keep_changes(flags)
  local call = self.running
  if call then
    local before = strict_mode.was_set(call.effects, flags) and call.state:checkpoint()
    self.lapse, self.running = before and (self.lapse or strict_mode.lapse_to(before)) or nil, nil
  end
end

---@param status integer
---@param pipe_status? integer[]
function Carried:end_call(status, pipe_status)
  self.status, self.pipe_status, self.running = status, pipe_status, nil
end

---Puts back in a checkpoint what strict mode has changed.
---@param saved? pinsh.Checkpoint changed in place
---@param is_final? boolean its shell has ended, so no later call needs that done
function Carried:correct(saved, is_final)
  if saved and self.lapse then
    strict_mode.apply(self.lapse, saved)
  end
  self.lapse = not is_final and self.lapse or nil
end

return carried
