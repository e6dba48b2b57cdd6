-- The members of Probe. Each is a module in facts/, and is declared in lua/types.

---@class pinsh.Fact
---@field params? ("string"|"integer"|"argv")[]
---@field network? boolean it makes a connection, so it cannot be observed offline
---@field guard? fun(context: pinsh.DoctorContext, id: string, ...) raises if the check `id` may not ask this
---@field conceal? fun(value: any, ...): any hides a secret that only the question reveals to be one
---@field observe async fun(machine: pinsh.Machine, ...): any plain data, or raises if it cannot be observed

return {
  "access_rights",
  "bundled_pnpm",
  "confined",
  "credential_helpers",
  "disk",
  "env",
  "execution_policy",
  "exists",
  "git_bash",
  "git_bash_fork",
  "home",
  "host",
  "inside_workspace",
  "listening",
  "lookup",
  "mandatory_aslr",
  "npm_config",
  "outside_workspace",
  "platform",
  "read",
  "registries",
  "repair",
  "sandbox_mode",
  "shadowed_commands",
  "stored_path",
  "system_tls",
  "token",
  "which",
  "windows_settings",
  "workspace",
  "workspace_holds",
}
