-- The output that is being explained. Each method gives the part that it found, for a finding's `explains`.
-- In an ordinary run the text is empty, and nothing is found.

---@class helpers.Failure
---@field text string
---@field given boolean there is a failure to explain
---@field private squeezed string
local Failure = {}
Failure.__index = Failure

local TOOL_SIGNS = {
  git = { "fatal: " },
  npm = { "npm error", "npm ERR!", "npm warn", "ERR_PNPM_" },
}

local NOT_FOUND = {
  "([%w_.+-]+): command not found",
  "([%w_.+-]+): 未找到命令",
  "([%w_.+-]+)：未找到命令",
  "command not found: ([%w_.+-]+)",
  "%d: ([%w_.+-]+): not found",
  "'([%w_.+-]+)' is not recognized as an",
  "'([%w_.+-]+)' 不是内部或外部命令",
  "The term '([%w_.+-]+)'",
  "无法将“([%w_.+-]+)”",
  "术语 '([%w_.+-]+)'",
  "spawn ([%w_.+-]+) ENOENT",
  "env: [^%w/]*([%w_.+-]+)[^%w\r\\:]*: No such file",
}

-- The clues of a check that asks for `missing_commands`.
Failure.NOT_FOUND_CLUES = {
  "command not found",
  "未找到命令",
  ": not found",
  "is not recognized as",
  "不是内部或外部命令",
  "项识别为 cmdlet",
  "不会被识别为 cmdlet",
  "Error: spawn",
  "/env: ",
}

---As the engine compares texts, so that PowerShell's line breaks do not matter.
---@param text string
---@return string
local function squeeze(text)
  return (text:gsub("[%s|'\"`]+", ""):gsub("\xE2\x80[\x98\x99\x9C\x9D]", ""):lower())
end

---@param text? string
---@return helpers.Failure
function Failure.new(text)
  return setmetatable({ text = text or "", given = text ~= nil, squeezed = squeeze(text or "") }, Failure)
end

---@param probe pinsh.Probe
---@return helpers.Failure
function Failure.read(probe)
  return Failure.new(probe.failure())
end

---The first of these plain texts that is in the output.
---@param ... string
---@return string?
function Failure:has(...)
  for _, text in ipairs({ ... }) do
    if self.given and self.squeezed:find(squeeze(text), 1, true) then
      return text
    end
  end
end

---The captures of the first of these Lua patterns that matches.
---@param ... string
---@return string? ...
function Failure:match(...)
  for _, pattern in ipairs({ ... }) do
    if self.text:find(pattern) then
      return self.text:match(pattern)
    end
  end
end

---The first capture of each match of these Lua patterns, each once, and at most 20.
---@param patterns string[]
---@return string[]
function Failure:all(patterns)
  local found, seen = {}, {}
  for _, pattern in ipairs(patterns) do
    for text in ("\n" .. self.text):gmatch(pattern) do
      if not seen[text] and #found < 20 then
        seen[text] = true
        table.insert(found, text)
      end
    end
  end
  return found
end

---@param tool "git"|"npm"
---@return string?
function Failure:is_from(tool)
  return self:has(table.unpack(TOOL_SIGNS[tool]))
end

---A path, with its slashes in either direction.
---@param path string
---@return string?
function Failure:names(path)
  return self:has(path, (path:gsub("\\", "/")), (path:gsub("/", "\\")))
end

---A host and port, as `host:port` or in curl's words.
---@param host string
---@param port integer
---@return string?
function Failure:names_address(host, port)
  local is_local = host == "127.0.0.1" or host == "localhost"
  for _, name in ipairs(is_local and { "127.0.0.1", "localhost", "::1" } or { (host:gsub("[][]", "")) }) do
    local start = "%f[%w:]" .. name:gsub("%p", "%%%0") .. "%]?"
    local found = self:match(start .. ":" .. port .. "%f[%D]", start .. " port " .. port .. "%f[%D]")
    if found then
      return found
    end
  end
end

---The server of a URL: its host, and its port if it has one.
---@param url string
---@return string?
function Failure:names_server(url)
  local server = url:gsub("//[^/]*@", "//"):match("//([^/]+)")
  return server and self:match("%f[%w.[-]" .. server:gsub("%p", "%%%0") .. "%f[^%w.:-]")
end

---The commands that a shell did not find.
---@return string[]
function Failure:missing_commands()
  local patterns = {}
  for index, pattern in ipairs(NOT_FOUND) do
    patterns[index] = pattern:gsub("^%(", "%%f[%%w_./+-](")
  end
  return self:all(patterns)
end

return Failure
