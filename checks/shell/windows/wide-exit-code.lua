-- A Windows exit code has 32 bits. MSYS keeps the lowest eight, and turns nearly every crash into 127.
local FIRST_CRASH = 0xC0000000

-- cmd has then said that it knows no such command, and other rules explain why.
local NOT_FOUND = 9009

-- Each has its meaning, and what bash is told if that is not 127.
local CRASHES = {
  [0xC0000005] = { "an access violation", 139 },
  [0xC0000017] = { "no memory, or too large an environment", 135 },
  [0xC000001D] = { "an illegal instruction", 132 },
  [0xC000007B] = { "a DLL that is damaged or for another processor" },
  [0xC00000FD] = { "a stack overflow" },
  [0xC0000135] = { "a DLL that is missing" },
  [0xC0000139] = { "a DLL that lacks a function" },
  [0xC000013A] = { "Ctrl-C", 130 },
  [0xC0000142] = { "a DLL that failed to start" },
  [0xC0000374] = { "heap corruption" },
  [0xC0000409] = { "abort() or a failed security check" },
  [0xE06D7363] = { "an uncaught C++ exception" },
}

---@param code integer
---@return string
local function describe(code)
  if code > 0xFFFF0000 then
    return tostring(code - (1 << 32))
  elseif code < 1 << 16 then
    return tostring(code)
  end
  return ("0x%08X"):format(code) .. (CRASHES[code] and (" (%s)"):format(CRASHES[code][1]) or "")
end

---@type pinsh.Rule
return {
  id = "wide-exit-code",
  when = {},
  hint = function(call)
    local exit = call.wideExits[1]
    if exit and exit.code ~= NOT_FOUND then
      local seen = exit.code < FIRST_CRASH and exit.code & 0xFF or (CRASHES[exit.code] or {})[2] or 127
      local name = require("helpers.wording").excerpt(exit.program:match("[^\\/]*$"))
      return ("%s exited with code %s, which bash sees as %d."):format(name, describe(exit.code), seen)
    end
  end,
}
