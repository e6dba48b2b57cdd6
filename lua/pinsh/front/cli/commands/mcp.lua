-- pinsh mcp: an MCP server on stdio.
local mcp = require("pinsh.front.mcp")
local stdio = require("pinsh.front.transport.stdio")

---@type pinsh.Command
return {
  declare = function() end,

  ---@async
  run = function(args, options)
    stdio.serve(function(send)
      return mcp.new(options, args.sandbox_mode, send)
    end)
  end,
}
