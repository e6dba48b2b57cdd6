-- The program of a check's own process. It loads a check, hands it a Probe, and sends back what it concluded.
local guest = require("pinsh.script.guest")
local quote = require("pinsh.doctor.quote")
local text = require("pinsh.doctor.text")

local LONGEST_PRINT = 4096

---@alias pinsh.CheckJob { source: string, lang: pinsh.Lang, platform: string, members: string[], load_only: boolean }

---@param job pinsh.CheckJob
---@return pinsh.Probe
local function new_probe(job)
  local probe = guest.host("probe", job.members)
  probe.map = guest.map
  function probe.quote(word)
    return quote.on(job.platform, word)
  end
  return probe
end

---A copy of `value` in which the named fields, which hold texts, are strings.
---@param value table
---@param lang pinsh.Lang
---@param ... string
local function rendered(value, lang, ...)
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = item
  end
  for _, key in ipairs({ ... }) do
    copy[key] = copy[key] and text.render(copy[key], lang)
  end
  return copy
end

---A check's `print`. `explain ID` shows the lines.
local function print_line(...)
  local words = table.pack(...)
  for index = 1, words.n do
    words[index] = tostring(words[index])
  end
  guest.send({ printed = table.concat(words, " "):sub(1, LONGEST_PRINT) })
end

---@param job pinsh.CheckJob
local function run_check(job)
  local check = guest.load(job.source, { print = print_line })
  if type(check) ~= "table" or type(check.run) ~= "function" then
    error("the file must return a table with a `run` function", 0)
  end
  local run, declaration = check.run, rendered(check, job.lang, "title", "about")
  local signature, line = debug.getinfo(run, "u"), guest.line_defined(run)
  declaration.run = nil
  guest.send({ declaration = declaration, takes_options = signature.nparams > 1 or signature.isvararg })
  if job.load_only then
    return
  end
  local options = guest.receive()
  guest.send({ line = line })

  local finding = run(new_probe(job), options)
  guest.send({ line = line })
  if type(finding) ~= "table" then
    error("`run` must return a table with a verdict and a detail", 0)
  end
  finding = rendered(finding, job.lang, "detail")
  finding.fix = type(finding.fix) == "table" and rendered(finding.fix, job.lang, "note") or finding.fix
  guest.send({ finding = finding })
end

return function(read, write)
  guest.connect(read, write)
  while true do
    guest.map({ guest.receive() }, run_check)
  end
end
