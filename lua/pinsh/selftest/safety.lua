-- Trials of what keeps the user safe: rules, the hiding of secrets, and the rescue of uncommitted work.
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local uv = require("luv")

local RULES = {
  deny = 'return { when = { program = "echo", words = { "forbidden" } }, deny = function() return "Denied." end }',
  hint = 'return { when = { output = "E401" }, hint = function(call) return "Hint " .. call.exitCode end }',
}

local SECRET_NAME, SECRET = "PINSH_SELFTEST_TOKEN", "made-up-0123456789-abcdef"

---@type pinsh.Trial[]
return {
  {
    title = "Rules in Lua deny, and give hints",
    ---@async
    run = function(on)
      local folder = on.work .. "/rules"
      for name, source in pairs(RULES) do
        on.expect(fs.make_folders(folder) and fs.write(("%s/%s.lua"):format(folder, name), source), "a rule", folder)
      end
      on:configure({ rules = { folder } })
      local ran, refusal = errors.try(on.run, on, "bash -c 'echo forbidden'")
      on.expect(not ran and refusal.code == "COMMAND_DENIED" and refusal.message:find("Denied"), "a denial", refusal)
      local _, text = on:run("echo E401; (exit 7)")
      on.expect(text:find("Hint 7"), "the rule's hint", text)
    end,
  },
  {
    title = "A secret stays out of the text",
    ---@async
    run = function(on)
      uv.os_setenv(SECRET_NAME, SECRET)
      on:configure({})
      local ok, text = errors.try(function() ---@async
        return select(2, on:run(("echo $%s ${#%s}"):format(SECRET_NAME, SECRET_NAME)))
      end)
      uv.os_unsetenv(SECRET_NAME)
      text = ok and text or error(text)
      local is_hidden = not text:find(SECRET, 1, true) and text:find(SECRET_NAME .. "] " .. #SECRET, 1, true)
      on.expect(is_hidden, "a mark, and the real length", text)
    end,
  },
  {
    title = "Uncommitted work is rescued from rm",
    ---@async
    run = function(on)
      on:make_repository("rescue")
      on:prints("echo unsaved >notes", "")
      local _, text = on:run("rm notes")
      local folder = text:match("A copy is in (.-)%.?%]?\n?$")
      local copy = folder and fs.read(folder .. "/notes")
      if folder and copy then
        fs.remove(folder)
      end
      on.expect(copy == "unsaved\n", "a copy of the file", text)
    end,
  },
}
