---@meta

---A check's only way to the outside. Answers are redacted, and are the same for every check of a run.
---A call that breaks a rule, times out or cannot be answered ends the check as `undiagnosed`.
---@class pinsh.Probe : pinsh.Facts
---@field map fun(items: any[], work: fun(item: any): any): any[] runs `work` on all items side by side
---@field quote fun(text: string): string one word of a command for the user's shell

---The members that observe the machine.
---@class pinsh.Facts
---@field platform fun(): "windows"|"linux"
---@field sandbox_mode fun(): "read-only"|"workspace-write"|"danger-full-access"|"unknown"
---@field confined fun(): boolean the mode is read-only or workspace-write
---@field host fun(): string? "dsh" in the DeepSeek Harness
---@field workspace fun(): string
---@field home fun(): string
---@field env fun(name: string): string? nil when unset or empty
---@field exists fun(path: string): boolean
---@field read_file fun(path: string): string?, string? the text; or nil and a code such as "ENOENT" or "EFBIG"
---@field glob fun(pattern: string): string[], string? sorted paths, and "E2BIG" if the search was cut short
---@field json fun(text: string): any, string? the value; or nil and why it is not JSON
---@field satisfies fun(version: string, range: string): boolean?, string? as npm; or nil and which is invalid
---@field registry fun(key: string, name: string): pinsh.Setting?, string? or nil and "ENOENT", "EACCES" or "EFBIG"
---@field service fun(name: string): pinsh.Service?, string? or nil and "ENOENT", "EACCES" or "ENOTSUP"
---@field port_owner fun(port: integer): pinsh.PortOwner?, string? what listens on a TCP port; or nil and "ENOENT"
---@field shim fun(name: string): "Corepack"|"Volta"|nil whose shim it is, if `read` refuses it because it may download
---@field payload_folders fun(): string[] where pinsh keeps its own bash
---@field payload_fork fun(): pinsh.Output? what came of having that bash run a subshell that prints "forked"
---@field failure fun(): string? the output that is being explained, redacted; nil in an ordinary run
---@field project_folders fun(): string[] the workspace, and the folders above it up to the top of its repository
---@field stat fun(path: string): pinsh.FileInfo?, string? without opening it; or nil and a code such as "ENOENT"
---@field in_use fun(path: string): boolean on Windows, a process keeps this file of the workspace from being replaced
---@field speaks fun(host: string, port: integer, protocol: "http"|"ssh"|"tls"): boolean
---@field tls fun(url: string): { url: string, curl: pinsh.Output, certificate: pinsh.Certificate? }?, string?
---@field npm_files fun(): pinsh.NpmFile[] the project's and the user's .npmrc, without running npm
---@field workspace_holds fun(path: string): boolean once links are resolved
---@field which fun(name: string): string? the program that `read` would start
---@field read fun(argv: string[]): pinsh.Output
---@field inside_workspace fun(): pinsh.Write for A.1 alone
---@field outside_workspace fun(): pinsh.Write in the home folder; for A.2 alone
---@field access_rights fun(): pinsh.AccessRights of the workspace
---@field token fun(): pinsh.Token
---@field windows_settings fun(): { uac: boolean, longPaths: boolean }
---@field disk fun(path: string): { device: integer, free: integer, freeInodes: integer? } `free` is in bytes
---@field listening fun(host: string, port: integer): boolean
---@field npm_config fun(): pinsh.NpmConfig
---@field registries fun(): pinsh.Ping[] npm's own, then its scopes', then the mirrors
---@field system_tls fun(): { url: string, curl: pinsh.Output }
---@field bundled_pnpm fun(): { version: string, path: string }?

---@class pinsh.Output
---@field found boolean false when no such program is on PATH; the exit code is then 127
---@field exitCode integer 126 when it could not be started
---@field stdout string
---@field stderr string

---@class pinsh.FileInfo
---@field type string such as "file", "directory" or "socket"
---@field path string once links are resolved
---@field writable boolean by this process
---@field owned? boolean by this user; nil on Windows
---@field othersRead boolean someone besides its owner and the administrators may read it
---@field othersWrite boolean

---One that the system does not accept. curl shows it from version 7.88 on.
---@class pinsh.Certificate
---@field subject? string
---@field issuer string
---@field starts? string
---@field expires? string

---@class pinsh.Write
---@field path string
---@field wrote boolean
---@field code? string such as "EACCES"; "EEXIST" when a file of that name was left alone
---@field reason? string

---@class pinsh.AccessRights
---@field sddl string
---@field granted integer the access mask of this process
---@field entries pinsh.AccessEntry[]
---@field problem? string why the ACL could not be read

---@class pinsh.AccessEntry
---@field allows boolean
---@field inherited boolean
---@field sid string
---@field text string

---@class pinsh.Ping
---@field url string
---@field mirror? boolean
---@field scope? string such as "@corp"
---@field fetch? string for a scope or after E401 or E403, what asking for a package gave: "found", or npm's code
---@field error? string npm's code, such as "ECONNREFUSED" or "E404"
---@field summary? string

---@class pinsh.NpmConfig
---@field registry? string
---@field proxy? string
---@field ["https-proxy"]? string
---@field locations? table<string, "env"|"project"|"user"|"global"> where each of them is set
---@field scopes? table<string, string> the registry of each scope
---@field root? string the root of the npm workspace, if the workspace is in one of its members
---@field files? pinsh.NpmFile[] the one that wins first

---@class pinsh.NpmFile
---@field path string
---@field location "project"|"user"|"global"
---@field utf16 boolean npm then reads none of it
---@field problem? string why it was not read, such as "EACCES"
---@field settings pinsh.NpmSetting[]

---@class pinsh.NpmSetting
---@field line integer
---@field key? string nil for a line that is no setting
---@field value? string with its variables filled in
---@field variables string[] those that it needs

---@class pinsh.Setting
---@field type "REG_SZ"|"REG_EXPAND_SZ"|"REG_MULTI_SZ"|"REG_DWORD"|"REG_QWORD"|"REG_BINARY"
---@field value string|integer|string[] text is not expanded, and bytes are in hex

---@class pinsh.Service
---@field state "running"|"stopped"|"starting"|"stopping"|"paused"
---@field start "automatic"|"manual"|"disabled"

---What this user may not look at is left out.
---@class pinsh.PortOwner
---@field pid? integer
---@field path? string of its program
---@field name? string that file's name
