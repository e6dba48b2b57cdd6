---@meta

---What a rule's file returns. docs/rules.md is the manual.
---@class pinsh.Rule
---@field id? string by default the file's name
---@field when? pinsh.When needed with `deny`, `ask` and `hint`
---@field deny? string|pinsh.RuleFunction refuses the call with this text
---@field ask? string|pinsh.RuleFunction has the user approve the call, for this reason
---@field hint? string|pinsh.RuleFunction adds this notice to the result
---@field fallback? boolean the hint is shown only if no other rule, and not the doctor, has advice

---@alias pinsh.RuleFunction fun(call: pinsh.RuleCall, shell: pinsh.RuleShell): string?

---Every condition that is given must hold. A list of texts gives alternatives.
---@class pinsh.When
---@field program? string|string[] without its folder or `.exe`, in any letter case
---@field words? (string|string[])[] all of these are among the arguments of that command
---@field text? string|string[] is somewhere in the call's text
---@field platform? "windows"|"linux"
---@field failed? boolean for a hint
---@field exitCode? integer for a hint
---@field output? string|string[] for a hint: is in the last 16 KiB of a stream, in any letter case

---How a call ended. Only a hint gets these fields.
---@class pinsh.RuleResult
---@field exitCode integer
---@field failed boolean the exit code is not 0, or an earlier stage of a pipeline failed
---@field output string the end of stdout, and of stderr
---@field errors string where error messages would be: stderr, and stdout too after a failure or `2>&1`
---@field waitedForKey boolean it was stopped while it waited for the keyboard
---@field wideExits { program: string, code: integer }[] Windows programs whose exit code was too large for bash

---@class pinsh.RuleCall: pinsh.RuleResult
---@field command pinsh.RuleCommand the one that matched, if `when` has `program` or `words`
---@field cwd string where the call starts
---@field workspace string without links
---@field home? string the user's, without links
---@field profile? string the user's profile on Windows, which need not be the home
---@field platform "windows"|"linux"

---@class pinsh.Argument
---@field text string after expansion, with a NUL for each part that only running the call would tell
---@field raw string the word that it came from, as it was written
---@field globs? boolean it is a pattern, which bash will replace with the names of files

---A simple command that the call runs.
---@class pinsh.RuleCommand
---@field program string in lower case, without its folder or `.exe`; empty if it is unknown
---@field file string its first word
---@field words string[] its arguments; one with an unknown part is as it was written
---@field arguments pinsh.Argument[] the same, in more detail
---@field assignments pinsh.Argument[] the `NAME=value` in front of it
---@field cwd? string where it runs, if that is known
---@field open? boolean it gets more arguments from `xargs` or `find`
---@field wrapper? boolean it only starts the commands after it, as `sudo`, an alias or a function does
---@field dialect? "cmd"|"powershell" the shell that runs it, if that is not bash
---@field index integer its place in `shell.commands()`
---@field moment integer tells the questions of `shell` where in the text it stands

---@class pinsh.RuleFile
---@field path string absolute, with forward slashes
---@field real string the same without links
---@field type? string "file" or "directory"; nil if nothing is there
---@field link? boolean
---@field executable? boolean

---@class pinsh.RuleProgram
---@field path string
---@field native boolean its arguments reach a Windows program, so MSYS rewrites the paths among them
---@field foreign boolean it belongs to another MSYS installation

---@class pinsh.RuleInstall
---@field path string
---@field folder string
---@field extension string
---@field onPath? boolean the shell's PATH has its folder
---@field foreign? boolean it belongs to another MSYS installation

---@class pinsh.WrittenWord
---@field raw string as it was written
---@field text string without its quotes. `$NAME` stands as NAME between two NULs, any other expansion as two NULs.
---@field lost? string the first character that bash took an unquoted backslash from
---@field program string of its command

---What a rule's function may ask. With a `command`, the answer holds where that command runs; without, after the text.
---@class pinsh.RuleShell
---@field text fun(): string the whole command
---@field commands fun(): pinsh.RuleCommand[] all that the call runs
---@field words fun(): pinsh.WrittenWord[] every word of the text, before expansion
---@field variable fun(name: string, command?: pinsh.RuleCommand): string? an exported variable
---@field file fun(name: string, command?: pinsh.RuleCommand): pinsh.RuleFile? nil if the path cannot be told
---@field program fun(name: string, command?: pinsh.RuleCommand): pinsh.RuleProgram? what bash runs for that word
---@field codePage fun(name: string, command?: pinsh.RuleCommand): integer? of its arguments, unless Unicode
---@field installs fun(name: string): pinsh.RuleInstall[] with any ending, on the shell's PATH or the user's
---@field jobs fun(port?: integer): { id: string, label: string }[]? that run, or hold the port; nil if off
