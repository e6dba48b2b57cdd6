-- What the two checks that try a write have in common.
local writes = {}

---@type pinsh.Finding
writes.NO_POLICY = {
  verdict = "undiagnosed",
  detail = {
    en = "The host gave no sandbox policy, so a write would prove nothing.",
    zh = "宿主没有提供沙箱策略，试写说明不了问题。",
  },
}

---@param probe pinsh.Probe
---@param folder string
---@return pinsh.Advice
function writes.show_rights(probe, folder)
  return {
    command = (probe.platform() == "windows" and "icacls " or "ls -ld ") .. probe.quote(folder),
    note = { en = "This only shows who may write there.", zh = "此命令只显示谁有写入权限。" },
  }
end

return writes
