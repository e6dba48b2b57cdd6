---@meta

---Words for the user: a plain string, a template in each language whose `{1}`, `{2}` are filled from
---the table's own items, or (with no `en`) a list of texts that are joined with spaces.
---@alias pinsh.Text string|number|{ en: string?, zh: string?, [integer]: pinsh.Text }

---@alias pinsh.Verdict "ok"|"warn"|"fail"|"undiagnosed"
---@alias pinsh.Level "info"|"low"|"medium"|"high"

---What the user can type about a finding.
---@class pinsh.Advice
---@field command string ready to paste: PowerShell on Windows, sh elsewhere
---@field risk? "low"|"medium"|"high" "low" unless given
---@field needsAdmin? boolean
---@field autoApplicable? boolean the engine's fix would help; ignored unless the id has one
---@field note? pinsh.Text

---What a check concludes.
---@class pinsh.Finding
---@field verdict pinsh.Verdict
---@field detail pinsh.Text
---@field evidence? string raw output that backs the verdict
---@field explains? string the part of `probe.failure()` that ties this fault to it, such as a file's name
---@field level? pinsh.Level replaces the check's level in this result
---@field fix? pinsh.Advice

---What a file in the catalog returns.
---@class pinsh.Check
---@field id string a group letter from A to F, a dot and a number
---@field level pinsh.Level
---@field title pinsh.Text
---@field about? pinsh.Text what it tests and why, shown by `explain`
---@field windowsOnly? boolean elsewhere it is `undiagnosed` without running
---@field symptoms? string[] plain texts that its fault puts in a command's output, by which `explain` picks it
---@field clues? string[] as symptoms, but ordinary bugs print them too, so they never make a notice name the check
---@field quick? boolean it takes a moment, so a failed call of the shell may run it
---@field options? table<string, any> defaults, which `doctor.options` may replace
---@field run fun(probe: pinsh.Probe, options: table<string, any>): pinsh.Finding
