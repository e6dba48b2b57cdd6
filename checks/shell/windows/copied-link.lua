-- Unless it is told otherwise, MSYS answers `ln -s` with a copy, and exits 0.
local HINT = "ln -s made %s a copy, not a link, so it will not follow later changes. Remove it, and for a %s"
local JUNCTION = "folder make a junction: cmd //c mklink //J %s %s"
local HARD_LINK = "file make a hard link: ln %s %s"

---@param words string[]
---@return string[]? operands nil unless the link is symbolic
local function symbolic_operands(words)
  local operands, is_symbolic = {}, false
  for _, word in ipairs(words) do
    if word:find("^%-") then
      is_symbolic = is_symbolic or word == "--symbolic" or word:find("^%-%a*s") ~= nil
    else
      table.insert(operands, word)
    end
  end
  return is_symbolic and operands or nil
end

---@type pinsh.Rule
return {
  id = "copied-link",
  when = { program = "ln" },
  hint = function(call, shell)
    local command, wording = call.command, require("helpers.wording")
    local operands = symbolic_operands(command.words)
    -- With `sys`, a link is a plain file that only MSYS follows.
    local is_emulated = (shell.variable("MSYS", command) or ""):find("winsymlinks:sys")
    if not (operands and operands[1]) or is_emulated or call.errors:find("%f[%w]ln: ") then
      return nil
    end
    local target, place = operands[1]:gsub("(.)/+$", "%1"), operands[2] and operands[#operands] or "."
    local made = shell.file(place .. "/" .. target:match("[^/]*$"), command)
    if not (made and made.type) then
      made = operands[2] and shell.file(place, command)
    end
    if not (made and made.type) or made.link then
      return nil
    end
    -- A relative target starts at the link's folder.
    local original = shell.file(target:find("^%a?:?/") and target or made.path .. "/../" .. target, command)
    if original and original.type and original.real ~= made.real then
      local link, to = wording.quote((made.path:gsub("/", "\\"))), wording.quote((original.path:gsub("/", "\\")))
      local advice = made.type == "directory" and JUNCTION:format(link, to) or HARD_LINK:format(to, link)
      return HINT:format(wording.excerpt(made.path:match("[^/]*$")), advice)
    end
  end,
}
