-- The pinned bash knows no users, so its id for one is -1. No container takes that.
local HINT = "On Windows, %s is 4294967295, which is no user or group. Give a number such as 1000, or leave it out"

---@type pinsh.Rule
return {
  id = "unknown-id",
  when = { program = { "docker", "docker-compose", "podman", "nerdctl" }, text = { "id -u", "id -g", "UID" } },
  hint = function(_, shell)
    for _, word in ipairs(shell.words()) do
      local source = word.raw:match("[(`](id %-[ug])[)`]") or word.raw:match("%${?E?UID%f[^%w_]}?")
      if source and word.text:find("\0", 1, true) then
        return HINT:format("`" .. source .. "`")
      end
    end
  end,
}
