-- Servers on the loopback address that last for one spec. They answer while the spec waits on the loop.
local core = require("pinsh.core.process")
local env = require("pinsh.env")
local program = require("spec.support.program")
local scratch = require("spec.support.scratch")
local uv = require("luv")

local loopback = {}

local function listen(on_client)
  local listener = assert(uv.new_tcp())
  assert(listener:bind("127.0.0.1", 0))
  assert(listener:listen(16, on_client))
  local port = listener:getsockname().port
  return listener, { port = port, url = ("http://127.0.0.1:%d/"):format(port) }
end

--- An address at which nothing listens.
function loopback.closed()
  local listener, address = listen(function() end)
  listener:close()
  return address
end

--- Answers every request with `{}`, which serves as a registry and as a proxy. `requests` has their first lines.
--- `status` may be a function of the request.
function loopback.http(status)
  local clients, listener, server = {}, nil, nil
  listener, server = listen(function()
    local client, head = uv.new_tcp(), ""
    clients[#clients + 1] = client
    listener:accept(client)
    client:read_start(function(_, block)
      head = head .. (block or "")
      if block and head:find("\r\n\r\n") then
        table.insert(server.requests, head:match("^%S+ %S+"))
        local code = type(status) == "function" and status(head) or status or 200
        local answer = ("HTTP/1.1 %d -\r\nContent-Length: 2\r\nConnection: close\r\n\r\n"):format(code)
        client:write(head:find("^HEAD") and answer or answer .. "{}")
        client:shutdown()
        head = ""
      end
    end)
  end)
  server.requests = {}
  scratch.defer(function()
    for _, handle in ipairs({ listener, table.unpack(clients) }) do
      handle:close()
    end
    uv.run("nowait")
  end)
  return server
end

local HTTPS_SERVER = [[
const pem = require("fs").readFileSync("server.pem");
const server = require("https").createServer({ key: pem, cert: pem }, (request, response) => response.end("{}"));
server.listen(0, "127.0.0.1", () => console.log(String(server.address().port)));
]]

--- The same over TLS, with a new certificate that only the file `certificate` vouches for.
function loopback.https()
  local folder, output = scratch.folder(), ""
  local script = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=loopback \z
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out ca.pem && cat key.pem ca.pem >server.pem"
  assert(program.run({ "sh", "-c", script }, { cwd = folder }).code == 0)
  local node = assert(core.start({
    argv = { program.find("node"), "-e", HTTPS_SERVER },
    env = env.lines(env.with()),
    cwd = folder,
    stdout = function(block)
      output = output .. block
    end,
    stderr = function() end,
    on_exit = function() end,
  }))
  scratch.defer(function()
    node:close()
  end)
  local port = program.eventually(function()
    return output:match("^(%d+)\n")
  end, "the TLS server")
  return { url = ("https://127.0.0.1:%s/"):format(port), certificate = folder .. "/ca.pem" }
end

return loopback
