---@meta

---The facts behind B.1 and the four checks that have a fix.
---@class pinsh.Facts
---@field lookup fun(name: string): pinsh.Install[] every install on PATH, in the order that the user's shell tries them
---@field lookup_saved fun(name: string): pinsh.Install[] the same for a new terminal, which gets the saved PATH
---@field git_bash fun(): pinsh.GitBash?
---@field git_bash_fork fun(): pinsh.Output? what came of having it run a subshell that prints "forked"
---@field mandatory_aslr fun(): boolean
---@field stored_path fun(): pinsh.StoredPath
---@field shadowed_commands fun(): pinsh.Shadowed[]
---@field execution_policy fun(): pinsh.PowerShell[] one for each edition that is installed
---@field credential_helpers fun(): pinsh.CredentialHelper[]? in config order; nil without git
---@field repair fun(id: string): string? a line that does what the engine's fix would; nil if it has nothing to offer

---@class pinsh.Install
---@field path string
---@field folder string
---@field extension string in lower case with its dot, or ""

---@class pinsh.GitBash
---@field path string
---@field folder string
---@field onPath boolean for this process
---@field onStoredPath boolean for a new terminal

---@class pinsh.PathEntry
---@field text string as stored, with its `%VARIABLES%`
---@field folders string[] what it expands to

---@class pinsh.StoredPath
---@field machine pinsh.PathEntry[]
---@field user pinsh.PathEntry[]
---@field folders string[] both, expanded and in order

---@class pinsh.Shadowed
---@field name string
---@field first pinsh.Install the script in npm's roaming folder
---@field hidden pinsh.Install[] the `.cmd` files in other folders

---@class pinsh.PowerShell
---@field edition "5.1"|"7"
---@field program string
---@field scopes table<string, string> the scopes that are defined, Process aside
---@field effective string the policy of a new terminal
---@field scope? string the scope that sets it; nil for the default
---@field blocks boolean an unsigned local script would not run
---@field managed boolean group policy decides
---@field key? string where 5.1 keeps the CurrentUser scope, under HKCU
---@field file? string where 7 keeps it

---@class pinsh.CredentialHelper
---@field scope string "system", "global", "local", "worktree" or "command"
---@field file? string
---@field key string
---@field url? string what it is limited to
---@field value string
---@field program? string what it starts, unless it is a script
---@field state "working"|"dead"|"reset"
---@field effect? "breaks"|"backed-up"|"cleared" for a dead one: nothing, a working helper or a reset follows it
