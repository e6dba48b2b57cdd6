-- A small payload that is verified and copied but never run, in a world of its own.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local path = require("pinsh.path")
local payload = require("pinsh.payload")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local sha256 = require("pinsh.core.sha256")
local system = require("pinsh.core.system")

local fixture = { BASH = "usr/bin/bash" .. path.program_suffix, TARGET = system.platform .. "-" .. system.arch }

fixture.FILES = { [fixture.BASH] = "bash", ["usr/bin/library.dll"] = ("\0\r\n"):rep(30000), ["etc/名 字"] = "" }

local World = {}
World.__index = World

function World:write(name, content)
  assert(fs.make_folders(path.parent(self.source .. "/" .. name)))
  assert(fs.write(self.source .. "/" .. name, content))
end

--- The prepared payload, or the refusal.
function World:prepare(options)
  local _, result = errors.try(payload.prepare, options or self.options)
  assert(result.code ~= "INTERNAL", result.message)
  return result
end

--- Whether a folder has every file of the payload, exactly.
function fixture.is_whole(folder)
  for name, content in pairs(fixture.FILES) do
    if fs.read(folder .. "/" .. name) ~= content then
      return false
    end
  end
  return true
end

--- Installs the pinsh under test with its rules and no payload, and gives its executable.
function fixture.install(root)
  local files = fs.list_files(program.root, "share/pinsh/checks/shell")
  for _, name in ipairs({ "bin/" .. path.name(program.pinsh), table.unpack(files) }) do
    assert(fs.make_folders(path.parent(root .. "/" .. name)))
    assert(fs.copy(program.root .. "/" .. name, root .. "/" .. name, fs.SHARED_PROGRAM))
  end
  return root .. "/bin/" .. path.name(program.pinsh)
end

function fixture.open()
  local top = scratch.folder() .. "/测试 o'é"
  local self = setmetatable(scratch.world(top), World)
  self.top, self.isolated, self.cache = top, top .. "/isolated", self.state .. "/win-bash/runtime"
  self.options = { root = top .. "/install" }
  self.source = top .. "/install/share/pinsh/payload/" .. fixture.TARGET
  scratch.env({ DSH_WIN_BASH_RUNTIME_HOME = self.isolated })
  self.lines = {}
  for name, content in pairs(fixture.FILES) do
    self:write(name, content)
    self.lines[#self.lines + 1] = sha256.text(content) .. "  " .. name .. "\n"
  end
  self:write("checksums.sha256", table.concat(self.lines))
  return self
end

return fixture
