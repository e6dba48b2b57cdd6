-- The folder in which shells start: `--workspace`, else the client's first root, else where pinsh started.
local async = require("pinsh.async")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local json = require("pinsh.json")
local path = require("pinsh.path")
local system = require("pinsh.core.system")

-- For a client that offers roots and then does not answer. A later answer still counts, from the next call on.
local PATIENCE_MS = 5000

---@type pinsh.Question
local ROOTS = { key = "roots", method = "roots/list", params = {}, digest = "roots" }

local STARTED = "New shell, started in %s."
local NO_PROJECT = "New shell, started in %s. That is %s, so cd to the project first."

---@class pinsh.Workspace
---@field folder string
---@field private is_fixed boolean it was given on the command line
---@field private started_in string
---@field private was_listed? boolean a stateless client has been asked for its roots
---@field private listing? pinsh.Event fires when the latest `roots/list` has been answered, or has taken too long
local Workspace = {}
Workspace.__index = Workspace

---@param fixed? string absolute
---@return pinsh.Workspace
function Workspace.new(fixed)
  local folder = fixed or path.resolve(".")
  return setmetatable({ folder = folder, started_in = folder, is_fixed = fixed ~= nil }, Workspace)
end

---@param uri string such as file:///home/a%20b, file:///c%3A/src or file://server/share. Some clients send a bare path.
---@return string
local function path_of(uri)
  local host, encoded = uri:match("^[Ff][Ii][Ll][Ee]://([^/]*)(.*)")
  if not host then
    return uri
  end
  local name = (host == "" or host:lower() == "localhost") and encoded or "//" .. host .. encoded
  name = name:gsub("%%(%x%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end)
  return system.platform == "win32" and name:match("^/+(%a:.*)") or name
end

---@param root any
---@return string? folder absolute, if the root is a folder on this machine
local function folder_of(root)
  local name = type(root) == "table" and type(root.uri) == "string" and path_of(root.uri) or ""
  local is_path = path.is_absolute(name) and not name:find("\0", 1, true)
  return is_path and fs.type(name) == "directory" and path.resolve(name) or nil
end

---@private
---@param answer any the client's, to `roots/list`
function Workspace:take_roots(answer)
  local roots = type(answer) == "table" and answer.roots
  if type(roots) ~= "table" then
    return
  end
  for _, root in ipairs(roots) do
    local folder = folder_of(root)
    if folder then
      self.folder = fs.same_place(folder, self.folder) and self.folder or folder
      return
    end
  end
  self.folder = self.started_in
end

---@param capabilities table the client's
---@return boolean
function Workspace:follows_roots(capabilities)
  return not self.is_fixed and json.type(capabilities.roots) == "object"
end

---Asks a client that shook hands for its roots, without waiting for them.
---@param peer pinsh.Peer
function Workspace:list_roots(peer)
  local listing = async.event()
  self.listing = listing
  async.spawn(function()
    local _ <close> = async.after(PATIENCE_MS, function()
      listing:fire()
    end)
    local answer = peer:request(ROOTS.method, ROOTS.params)
    if self.listing == listing then
      self:take_roots(answer)
    end
    listing:fire()
  end)
end

---Waits for the roots that `list_roots` has asked for.
---@async
---@param cancel? pinsh.Event
function Workspace:wait(cancel)
  if self.listing then
    self.listing:wait(nil, cancel)
  end
end

---Brings the folder up to date for a call. It may set `context.instead`.
---A stateless client cannot announce that its roots have changed, so one whose roots may change is asked each time.
---@async
---@param inputs pinsh.Inputs
---@param context pinsh.McpContext
function Workspace:update(inputs, context)
  if not (context.stateless and self:follows_roots(context.capabilities)) then
    return self:wait(context.request.cancel)
  end
  local answers = context.params.inputResponses
  if type(answers) == "table" and answers[ROOTS.key] then
    self:take_roots(inputs:ask(ROOTS, context))
  elseif
    not context.params.requestState and (not self.was_listed or context.capabilities.roots.listChanged == true)
  then
    inputs:ask(ROOTS, context)
    return
  end
  self.was_listed = true
end

---What a thread's first result says. The model may not know that the client has restarted pinsh, nor where.
---@param folder string in which the thread's shell starts
---@return string notice
function Workspace.greeting(folder)
  local user = home.user()
  local what = path.parent(folder) == folder and "a root folder"
    or user and fs.same_place(folder, path.resolve(user)) and "the home folder"
  return what and NO_PROJECT:format(folder, what) or STARTED:format(folder)
end

return Workspace
