-- The `call` method: a host's request as a tool's call, with the ways back to the host that it has offered.
local async = require("pinsh.async")
local jobs = require("pinsh.front.serve.jobs")
local path = require("pinsh.path")

---@async
---@param server pinsh.RpcServer
---@param params table
---@param request pinsh.Request
---@return pinsh.Result
return function(server, params, request)
  local host, answered = server.host, async.event()
  local _ <close> = async.stopper(function()
    answered:fire()
  end)
  ---@type pinsh.Call
  local call = {
    arguments = params.arguments,
    session = params.session,
    cwd = path.resolve(params.cwd or "."),
    follows_cwd = params.followCwd,
    sandbox_mode = params.sandboxMode or server.default_mode,
    cancel = request.cancel,
    max_text_bytes = server.max_text_bytes,
    read_from = params.from and jobs.parse_cursor(params.from),
  }
  call.approve = host.offers.approve and function(question)
    return host:approve(request, question.reason)
  end
  call.confine = host.offers.confine and function(argv)
    return host:confine(request, argv)
  end
  call.open_job = host.offers["job/open"]
    and function(label)
      local id, problem = host:open_job(request, params.session, label)
      if id then
        server.starting[id] = answered
        answered:on(function()
          server.starting[id] = nil
        end)
      end
      return id, problem
    end

  server.mount(params.tool)
  local result = server.engine:call(params.tool, call)
  return { text = result.text, value = result.value, cursor = result.cursor and jobs.format_cursor(result.cursor) }
end
