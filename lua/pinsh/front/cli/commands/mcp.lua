-- pinsh mcp: an MCP server on stdio.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local home = require("pinsh.home")
local mcp = require("pinsh.front.mcp")
local path = require("pinsh.path")
local stdio = require("pinsh.front.transport.stdio")

---@type pinsh.Command
return {
  declare = function(parser)
    parser
      :option("--workspace", "Where shells start. By default the client's first root, or else the current folder.")
      :argname("DIR")
  end,

  ---@async
  run = function(args, options)
    local workspace = args.workspace and path.resolve(home.expand(args.workspace))
    if workspace and fs.type(workspace) ~= "directory" then
      errors.raise("USAGE", "--workspace must be a folder, and %s is not one", workspace)
    end
    stdio.serve(function(send)
      return mcp.new(options, { sandbox_mode = args.sandbox_mode, workspace = workspace }, send)
    end)
  end,
}
