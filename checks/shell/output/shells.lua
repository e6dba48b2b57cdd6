-- bash, cmd, PowerShell, git, and the system itself.
-- stylua: ignore
return {
  id = "output-shells",
  failures = {
    "command not found", "no such file or directory", "permission denied", "syntax error", "unbound variable",
    "segmentation fault", "core dumped", "^Killed", " Killed$", " Killed  ", "out of memory", "no space left",
    "is not recognized as", "^Access is denied", "The system cannot find", "FullyQualifiedErrorId",
    "不是内部或外部命令", "CONFLICT", "[rejected]", "[remote rejected]",
  },
}
