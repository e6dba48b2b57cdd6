---@meta pinsh.core.process
local process = {}

---A child and everything that it starts. It lives until it is closed.
---@class pinsh.core.Process
local Process = {}

---@class pinsh.core.ProcessOptions
---@field argv string[] the program by absolute path, and its arguments
---@field env string[] NAME=value
---@field cwd? string
---@field command_line? string Windows only: used as written instead of quoting argv
---@field own_console? boolean Windows only: a hidden console instead of the parent's
---@field blocking_input? boolean Windows only: MSYS wakes at once for stdin, but takes no signal while it reads that
---@field swept? boolean Linux only: if the engine is killed, a helper ends what has left the child's group
---@field columns? integer with `rows`: a terminal instead of pipes, all of whose output goes to `stdout`
---@field rows? integer
---@field helper? string Windows only: the pinsh executable, for a terminal or for `wants_input` on its own console
---@field stdout pinsh.core.Capture|fun(block: string)
---@field stderr pinsh.core.Capture|fun(block: string)
---@field on_exit fun(code: integer) after the child's own output; a signal is 128 plus its number

---@param options pinsh.core.ProcessOptions
---@return pinsh.core.Process? child, string? problem, string? code
function process.start(options) end

---@return integer
function Process:pid() end

---Queues bytes for stdin, or types them into the terminal.
---@param bytes string
function Process:write(bytes) end

---Closes stdin after the queued bytes.
function Process:end_input() end

---Delivers the output that is waiting in the pipes now.
function Process:drain() end

---Spares the child's descendants of this moment, and all that those start later.
function Process:spare() end

---@param all? boolean the spared too
---@return integer[] pids the running processes, the child included
function Process:list(all) end

---@return boolean ended nothing of the tree is running, spared or not
function Process:all_ended() end

---Windows only: whether a process of the tree is `ancestor`, which is running, or descends from it.
---@param pid integer
---@param ancestor integer
---@return boolean
function Process:descends(pid, ancestor) end

---@alias pinsh.WideExit { program: string, code: integer }

---Windows only: the programs that MSYS has started since the last call of this, and that have ended with a code above
---255, which MSYS cannot pass on.
---@return pinsh.WideExit[]
function Process:take_wide_exits() end

---Whether a process is blocked on reading the terminal, and has read all that was typed.
---@return boolean? waiting nil if the system cannot tell
---@return boolean polling it is not waiting, but reads with a short time limit and will soon go on by itself
function Process:wants_input() end

---@return integer? bytes the most of one typed line that the terminal would now pass on, if it has a limit
function Process:line_limit() end

---Ends the child and what is not spared. `on_exit` follows, and the output of the spared goes on being delivered.
function Process:kill() end

---Ends what is left of the tree. No callback runs after it, and only `close` may be called again.
function Process:close() end

return process
