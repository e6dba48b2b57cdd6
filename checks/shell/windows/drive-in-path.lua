-- The colon of a drive splits an entry of bash's PATH in two.
---@type pinsh.Rule
return {
  id = "drive-in-path",
  when = { text = { "PATH=", "PATH+=" } },
  hint = function(_, shell)
    local wording = require("helpers.wording")
    for _, word in ipairs(shell.words()) do
      local folder = word.text:find("^PATH%+?=") and word.text:match("[=:;](%a:[/\\][^:;\0]*)")
      if folder then
        local hint = "bash splits PATH at each colon, a drive's too. Write %s"
        return hint:format(wording.quote(wording.bash_path(wording.head(folder))))
      end
    end
  end,
}
