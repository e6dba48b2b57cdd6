-- pinsh serve: the embedding messages, as lines on stdio.
local engine_copy = require("pinsh.mount.engine_copy")
local json = require("pinsh.json")
local path = require("pinsh.path")
local rpc = require("pinsh.front.serve")
local stdio = require("pinsh.front.transport.stdio")
local terminal = require("pinsh.front.cli.terminal")

---For the DSH plugin: publishes an install root's engine, and prints the command that serves from the copy.
---@param options pinsh.EngineOptions
local function publish(options)
  local program, warnings = engine_copy.publish(options.root)
  local argv = { program, "serve", "--payload", require("pinsh.payload.source").folder(options) }
  terminal.print(json.encode({ argv = argv, warnings = json.array(warnings) }))
end

---@type pinsh.Command
return {
  declare = function(parser)
    parser:option("--publish"):hidden(true)
  end,
  run = function(args, options)
    if args.publish then
      options.root = path.resolve(args.publish)
      return publish(options)
    end
    engine_copy.hold(options.root)
    stdio.serve(function(send)
      return rpc.new(options, send, args.sandbox_mode)
    end)
  end,
}
