-- The payload's bash as a bare child, for specs of the process layer.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")

local piped_bash = {}

local BIN = program.root .. "/share/pinsh/payload/win32-x64/usr/bin"
piped_bash.path = BIN .. "/bash.exe"

local Child = {}
Child.__index = Child

--- Starts bash on pipes and a hidden console. `options` are those of core.start, and go over that.
function piped_bash.start(options)
  local self = setmetatable({ output = "", work = scratch.folder(), lines = 0 }, Child)
  local function collect(block)
    self.output = self.output .. block
  end
  local all = {
    argv = { piped_bash.path, "--norc", "--noprofile" },
    env = env.lines(env.with({ PATH = BIN .. ";" .. env.get("PATH") })),
    cwd = self.work,
    own_console = true,
    helper = program.pinsh,
    stdout = collect,
    stderr = collect,
    on_exit = function(code)
      self.code, self.output_at_exit = code, self.output
    end,
  }
  for name, value in pairs(options or {}) do
    all[name] = value
  end
  self.child = assert(core.start(all))
  scratch.defer(function()
    self.child:close()
  end)
  return self
end

--- Waits for output that matches, and returns the match.
function Child:await(pattern)
  local found, match = pcall(program.eventually, function()
    return self.output:match(pattern)
  end)
  assert(found, ("no %q in %q"):format(pattern, self.output))
  return match
end

--- Runs one line to its end.
function Child:run(line)
  self.lines = self.lines + 1
  self.child:write(("%s\necho ran %d.\n"):format(line, self.lines))
  self:await(("ran %d%%."):format(self.lines))
end

function Child:exit_code()
  return program.eventually(function()
    return self.code
  end, "the exit")
end

return piped_bash
