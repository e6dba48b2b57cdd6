-- The one reader of bash commands. It follows bash's grammar and gives flat lists of what it found, in linear time.
-- After a syntax error it reads on, because bash runs the lines before one and a guard must see them all.
local strings = require("pinsh.strings")

local syntax = { MAX_DEPTH = 64 }

---@class pinsh.Word
---@field raw string as it was written
---@field text string without its quotes. `$NAME` stands as NAME between two NULs, any other expansion as two NULs.
---@field expansions? { raw: string, quoted: boolean }[] one for each pair of NULs in `text`
---@field globs? boolean it has an unquoted `*`, `?` or `[`
---@field lost? string the first character that bash took an unquoted backslash from, inside the word

---@class pinsh.Redirection
---@field descriptor string as written before the operator: "2", "{log}" or ""
---@field operator string such as ">>", ">&" or "<<-"
---@field target pinsh.Word
---@field document? string the text of a here-document, as written

---Where a command or a pipeline stands.
---@class pinsh.Placement
---@field subshell? boolean it runs in a child of the shell
---@field substituted? boolean inside `$(...)`, backquotes or `<(...)`
---@field background? boolean
---@field defined_in? string the function whose body it is part of

---`for NAME in WORDS` and `[[ ... ]]` count as commands too, and so do the redirections of a compound command.
---@class pinsh.SimpleCommand: pinsh.Placement
---@field assignments pinsh.Word[]
---@field program? pinsh.Word
---@field name string of the program, in lower case and without folder, .exe or .com; empty if it has none
---@field arguments pinsh.Word[]
---@field redirections pinsh.Redirection[]
---@field subshell_end? integer the index of the last command of its innermost subshell, where a `cd` stops counting
---@field keyword? boolean the program is `for`, `select` or `[[`

---@class pinsh.Stage
---@field text string as it was written
---@field stop? integer the position of its last byte, unless it is inside backquotes or a here-document
---@field command? pinsh.SimpleCommand if it is one
---@field first_command integer the commands in it are those from this index in pinsh.Script
---@field last_command integer
---@field pipes_stderr? boolean `|&` follows it

---@class pinsh.Pipeline: pinsh.Placement
---@field stages pinsh.Stage[]

---@class pinsh.Script
---@field commands pinsh.SimpleCommand[] in the order in which they would start, so a substitution before its command
---@field pipelines pinsh.Pipeline[] those of two stages or more
---@field last? pinsh.Pipeline what ends the text at top level, even with one stage; nil if it is in the background
---@field coprocesses string[] their names
---@field complete boolean it has no syntax error, and a line that is put after it would be a command of its own
---@field too_deep? boolean it is nested past MAX_DEPTH, and was read only up to there

---@class pinsh.SyntaxReader
---@field source string
---@field at integer
---@field script pinsh.Script
---@field depth integer
---@field reread { bytes: integer, limit: integer } how much may have been read twice
---@field documents pinsh.Redirection[] the here-documents that begin on the next line
---@field substitutions integer how many `$(` are open
---@field is_inner? boolean its source is a part of the command, so its positions are not the command's
local Reader = {}
Reader.__index = Reader

syntax.KEYWORDS = strings.set([=[
  ! [[ { } case coproc do done elif else esac fi for function if select then time until while]=])
local CLOSERS = strings.set(") ;; do done elif else esac fi then }")
local REDIRECTIONS = strings.set("< > >> >| <> <& >& &> &>> << <<- <<<")

local ESCAPES = { a = "\a", b = "\b", e = "\27", E = "\27", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v" }
local UNKNOWN = "\0\0"

local ENDS_A_WORD =
  { [""] = true, [" "] = true, ["\t"] = true, ["\n"] = true, [";"] = true, ["&"] = true, ["|"] = true }

-- Scanning

---Passes over what an anchored pattern matches here.
---@param pattern string
---@return string? matched its capture, or the whole
function Reader:take(pattern)
  local first, last, captured = self.source:find(pattern, self.at)
  if first and last then
    self.at = last + 1
    return captured or self.source:sub(first, last)
  end
end

---@param pattern string anchored
---@return boolean
function Reader:sees(pattern)
  return self.source:find(pattern, self.at) ~= nil
end

---Notes a syntax error, unless `fine` is true.
---@generic T
---@param fine T
---@return T
function Reader:expect(fine)
  if not fine then
    self.script.complete = false
  end
  return fine
end

function Reader:give_up()
  self.script.too_deep, self.script.complete, self.at = true, false, #self.source + 1
end

---Calls a method one level deeper.
---@param method function
---@return any
function Reader:nested(method, ...)
  if self.depth >= syntax.MAX_DEPTH then
    return self:give_up()
  end
  self.depth = self.depth + 1
  local result = method(self, ...)
  self.depth = self.depth - 1
  return result
end

---Calls a method on another text, which is part of this one.
---@param source string
---@param method function
function Reader:nested_text(source, method, ...)
  local inner = { source = source, at = 1, documents = {}, substitutions = 0, is_inner = true }
  inner.script, inner.depth, inner.reread = self.script, self.depth, self.reread
  setmetatable(inner, Reader):nested(method, ...)
end

---@return integer commands
---@return integer pipelines
function Reader:mark()
  return #self.script.commands, #self.script.pipelines
end

---Gives a field of pinsh.Placement to all that was found since a mark, and has none yet.
---@param field string
---@param value any
---@param commands integer
---@param pipelines integer
function Reader:place(field, value, commands, pipelines)
  for index = commands + 1, #self.script.commands do
    local command = self.script.commands[index]
    command[field] = command[field] or value
    if field == "subshell" and value then
      command.subshell_end = command.subshell_end or #self.script.commands
    end
  end
  for index = pipelines + 1, #self.script.pipelines do
    local pipeline = self.script.pipelines[index]
    pipeline[field] = pipeline[field] or value
  end
end

---Passes over blanks, continued lines and a comment.
function Reader:skip_blanks()
  local at, more = self.source:match("^[ \t]*()([\\#]?)", self.at)
  self.at = at
  if more ~= "" then
    while self:take("^\\\n[ \t]*") do
      self:expect(self.at <= #self.source)
    end
    self:take("^#[^\n]*")
  end
end

function Reader:skip_lines()
  self:skip_blanks()
  while self:take("^\n") do
    self:read_documents()
    self:skip_blanks()
  end
end

-- Words

---Reads the commands of a substitution, up to its closer or else to the end of the text.
---@param closer? string
function Reader:substitution(closer)
  local outer_documents, commands, pipelines = self.documents, self:mark()
  self.documents, self.substitutions = {}, self.substitutions + 1
  self:nested(self.list, closer and { [closer] = true })
  self:expect(not self.documents[1])
  self.documents, self.substitutions = outer_documents, self.substitutions - 1
  self:place("substituted", true, commands, pipelines)
  self:place("subshell", closer ~= "}" or nil, commands, pipelines)
end

---Reads what follows a backquote.
---@param quoted? boolean
function Reader:backquoted(quoted)
  local first = self.at
  repeat
    self:take("^[^`\\]*")
  until not self:take("^\\.?")
  local inside = self.source:sub(first, self.at - 1):gsub(quoted and '\\([$`\\"])' or "\\([$`\\])", "%1")
  self:expect(self:take("^`"))
  self:nested_text(inside, self.substitution)
end

---Reads up to the bracket that closes an open one, for the substitutions in between.
---@param opener string empty if brackets do not nest
---@param closer string
---@param quoted? boolean
function Reader:bracketed(opener, closer, quoted)
  local open = 1
  while open > 0 do
    local character = self:expect(self:take("^[^][(){}'\"`\\$]*(.?)"):match("."))
    if not character then
      return
    elseif character == opener or character == closer then
      open = open + (character == opener and 1 or -1)
    elseif character == "'" and quoted then -- it hides a bracket, but not a substitution
      self:nested_text(self:quoted_part(character, {}), self.expanding_text, {})
    elseif character:find("['\"`\\$]") then
      self:quoted_part(character, {})
    end
  end
end

---Reads the arithmetic that begins here, if any does. `((a); b)` is two subshells, which shows only when its inner
---bracket closes alone, so what was read by then is taken back.
---@return boolean found
function Reader:arithmetic()
  local script, start, was_complete = self.script, self.at, self.script.complete
  local commands, pipelines = self:mark()
  if not self:take("^%(%(") then
    return false
  end
  self:nested(self.bracketed, "(", ")")
  self.reread.bytes = self.reread.bytes + self.at - start
  if self.at > #self.source or self:sees("^%)") then
    self:expect(self:take("^%)"))
    return true
  elseif self.reread.bytes > self.reread.limit then
    self:give_up()
    return true
  end
  table.move({}, 1, #script.commands - commands, commands + 1, script.commands)
  table.move({}, 1, #script.pipelines - pipelines, pipelines + 1, script.pipelines)
  self.at, script.complete = start, was_complete
  return false
end

---Reads what follows `$'`.
---@return string text
function Reader:ansi_quoted()
  local parts = {}
  while true do
    table.insert(parts, self:take("^[^'\\]*"))
    if not self:take("^\\") then
      self:expect(self:take("^'"))
      return (table.concat(parts):match("^[^\0]*"))
    end
    local octal = self:take("^[0-7][0-7]?[0-7]?")
    local hex = not octal and self:take("^x(%x%x?)")
    local point = not (octal or hex) and (self:take("^u(%x%x?%x?%x?)") or self:take("^U0?0?(%x%x?%x?%x?%x?%x?)"))
    if octal or hex then
      table.insert(parts, string.char(tonumber(octal or hex --[[@as string]], octal and 8 or 16) & 255))
    elseif point then
      table.insert(parts, utf8.char(tonumber(point, 16)))
    else
      local letter = self:take("^.") or ""
      table.insert(parts, ESCAPES[letter] or letter:match("['\"\\?]") or "\\" .. letter)
    end
  end
end

---Reads what follows a `$`.
---@param quoted? boolean
---@return string? text nil if it is a plain `$`
function Reader:parameter(quoted)
  local name = self:take("^[%a_][%w_]*") or self:take("^{([%a_][%w_]*)}")
  if name then
    return "\0" .. name .. "\0"
  elseif self:arithmetic() then
    return UNKNOWN
  elseif self:sees("^%(") then
    local is_pwd = self:sees("^%(pwd%)")
    self:take("^%(")
    self:substitution(")")
    return is_pwd and "\0PWD\0" or UNKNOWN
  elseif self:take("^{[ \t\n|]") then -- from bash 5.3 on
    self:substitution("}")
  elseif self:take("^{") then
    self:nested(self.bracketed, "", "}", quoted)
  elseif self:take("^%[") then
    self:nested(self.bracketed, "[", "]")
  elseif not self:take("^[%d@*#?$!-]") then
    return nil
  end
  return UNKNOWN
end

---Reads what follows a `$` or a backquote.
---@param opener string
---@param word table gets the expansion
---@param quoted? boolean
---@return string text
function Reader:expansion(opener, word, quoted)
  local first, text = self.at - 1, UNKNOWN
  if opener == "`" then
    self:backquoted(quoted)
  else
    text = self:parameter(quoted) or "$"
  end
  if text ~= "$" then
    word.expansions = word.expansions or {}
    table.insert(word.expansions, { raw = self.source:sub(first, self.at - 1), quoted = quoted or false })
  end
  return text
end

---Reads the inside of double quotes, or of a here-document that expands.
---@param word table
---@param closer? string
---@return string text
function Reader:expanding_text(word, closer)
  local parts, plain = {}, closer and '^[^"`\\$]*' or "^[^`\\$]*"
  while true do
    table.insert(parts, self:take(plain))
    local character = self:take("^.")
    if character == "\\" then
      table.insert(parts, self:take("^\n") and "" or self:take('^["`\\$]') or "\\")
    elseif character and character ~= closer then
      table.insert(parts, self:expansion(character, word, true))
    else
      self:expect(character == closer)
      return table.concat(parts)
    end
  end
end

---Reads what follows a quote, a backslash or a `$`.
---@param opener string
---@param word table
---@return string text
function Reader:quoted_part(opener, word)
  if opener == "'" then
    local text = self:take("^[^']*") or ""
    self:expect(self:take("^'"))
    return text
  elseif opener == '"' or opener == "$" and self:take('^"') then
    return self:expanding_text(word, '"')
  elseif opener == "$" and self:take("^'") then
    return self:ansi_quoted()
  elseif opener == "\\" then
    local escaped = self:expect(self:take("^.")) or ""
    self:expect(escaped ~= "\n" or self.at <= #self.source)
    return escaped ~= "\n" and escaped or ""
  end
  return self:expansion(opener, word)
end

---Reads what follows the `(` of an array's value.
function Reader:array()
  repeat
    self:skip_lines()
  until not self:word()
  self:expect(self:take("^%)"))
end

---Reads a part of a word that is in round brackets, if one begins here.
---@param before string the unquoted text that ends here
---@param word table
---@return string? text
function Reader:bracketed_part(before, word)
  local first = self.at
  if self:take("^[<>]%(") then
    self:substitution(")")
  elseif before:find("=", -1, true) and self:take("^%(") then
    self:nested(self.array)
  elseif before:find("[?*+@!]", -1) and self:take("^%(") then -- an extended pattern
    self:nested(self.bracketed, "(", ")")
  else
    return nil
  end
  word.expansions = word.expansions or {}
  table.insert(word.expansions, { raw = self.source:sub(first, self.at - 1), quoted = true })
  return UNKNOWN
end

---@param may_assign? boolean so a subscript may hold blanks and operators, as in `a[1 << 2]=x`
---@return pinsh.Word?
function Reader:word(may_assign)
  -- Most words have nothing special in them.
  local ordinary, ending = self.source:match("^([%w./_-]*)(.?)", self.at)
  if ENDS_A_WORD[ending] then
    self.at = self.at + #ordinary
    return ordinary ~= "" and { raw = ordinary, text = ordinary } or nil
  end
  local first, word, parts = self.at, {}, {}
  if self:sees("^~%f[/ \t\n;&|<>)\0]") then
    word.expansions, parts[1] = { { raw = self:take("^~"), quoted = true } }, "\0HOME\0"
  elseif may_assign and self:sees("^[%a_][%w_]*%[") and self.source:sub(first, first + 256):find("^[%w_]+%b[]%+?=") then
    self:take("^[%w_]+%[")
    self:nested(self.bracketed, "[", "]")
    parts[1] = self.source:sub(first, self.at - 1)
  end
  repeat
    local plain = self:take("^[^ \t\n;&|<>()`'\"\\$]*") or ""
    word.globs = word.globs or plain:find("[*?[]") and true
    local opener = self:take("^[`'\"\\$]")
    local is_inside = self.at - 1 > first
    local part = opener and self:quoted_part(opener, word) or self:bracketed_part(plain, word)
    if opener == "\\" and is_inside then
      word.lost = word.lost or assert(part):match("[%w_.\128-\255]")
    end
    table.insert(parts, plain)
    table.insert(parts, part)
  until not part
  word.raw, word.text = self.source:sub(first, self.at - 1), table.concat(parts)
  return self.at > first and word or nil
end

-- Simple commands

---Passes over one here-document.
---@param delimiter string
---@param indented boolean
---@param expands boolean
---@return string text
function Reader:document(delimiter, indented, expands)
  local source, first, continued = self.source, self.at, false
  while self.at <= #source do
    local start, stop = self.at, source:find("\n", self.at, true) or #source + 1
    local from = indented and source:match("^\t*()", start) or start
    local after = from + #delimiter
    self.at = stop + 1
    if not continued and after <= stop and source:sub(from, after - 1) == delimiter then
      -- Bash takes `EOF)` for the end too, with a warning.
      if after == stop or self.substitutions > 0 and source:find("^[^\n)]*%)", after) then
        self.at = self:expect(after == stop) and math.min(self.at, #source + 1) or after
        return source:sub(first, start - 1)
      end
    end
    continued = expands and source:byte(stop - 1) == 92 and #source:sub(start, stop - 1):reverse():match("\\*") % 2 == 1
  end
  self.at, self.script.complete = #source + 1, false
  return source:sub(first)
end

---Reads the here-documents that begin here.
function Reader:read_documents()
  local waiting = self.documents
  if not waiting[1] then
    return
  end
  self.documents = {}
  for _, redirection in ipairs(waiting) do
    local target = redirection.target
    local delimiter, expands =
      target.expansions and target.raw:gsub('"', "") or target.text, not target.raw:find("['\"\\]")
    redirection.document = self:document(delimiter, redirection.operator == "<<-", expands)
    if expands and redirection.document:find("[`$]") then
      self:nested_text(redirection.document, self.expanding_text, {})
    end
  end
end

---@return pinsh.Redirection?
function Reader:redirection()
  local descriptor, operator, after = self.source:match("^(%d*)(&?[<>][<>]?[<&|-]?)()", self.at)
  if not operator then
    descriptor, operator, after = self.source:match("^({[%a_][%w_]*})([<>][<>]?[<&|-]?)()", self.at)
  end
  while operator and not REDIRECTIONS[operator] do
    operator, after = operator ~= "" and operator:sub(1, -2) or nil, after - 1
  end
  if not operator or #operator == 1 and self.source:find("^%(", after) then
    return nil
  end
  self.at = after
  self:skip_blanks()
  local target = self:expect(self:word()) or { raw = "", text = "" }
  local redirection = { descriptor = descriptor, operator = operator, target = target }
  if operator == "<<" or operator == "<<-" then
    table.insert(self.documents, redirection)
  end
  return redirection
end

---@param program? pinsh.Word
---@return string name for pinsh.SimpleCommand
function syntax.program_name(program)
  local text = program and program.text or ""
  return ((text:match("^.*[/\\](.*)$") or text):lower():gsub("%.exe$", ""):gsub("%.com$", ""))
end

---@return pinsh.SimpleCommand
local function new_command()
  return { assignments = {}, name = "", arguments = {}, redirections = {} }
end

---Reads a simple command, or the function that its first word turns out to name.
---@return boolean found
---@return pinsh.SimpleCommand? command
function Reader:simple_command()
  local command, stop = new_command(), nil
  while true do
    local redirection = self:redirection()
    local word = not redirection and self:word(not command.program)
    if redirection then
      table.insert(command.redirections, redirection)
    elseif not word then
      break
    elseif command.program then
      table.insert(command.arguments, word)
    elseif word.raw:find("^[%a_][%w_]*%+?=") or word.raw:find("^[%a_][%w_]*%b[]%+?=") then
      table.insert(command.assignments, word)
    elseif not stop and self:take("^[ \t]*%([ \t]*%)") then
      self:function_body(word.text)
      return true
    else
      command.program, command.name = word, syntax.program_name(word)
    end
    stop = self.at
    self:skip_blanks()
  end
  if not stop then
    return false
  end
  self.at = stop
  table.insert(self.script.commands, command)
  return true, command
end

-- Compound commands

---@return string? token the reserved word, bracket or `;;` that stands here
---@return integer? after
function Reader:token()
  local word, after = self.source:match("^([%l{}![]+)%f[ \t\n;&|()<>\0]()", self.at)
  if syntax.KEYWORDS[word] then
    return word, after
  elseif word or not self:sees("^[;()]") then
    return nil
  end
  after = self.source:match("^;;&?()", self.at) or self.source:match("^;&()", self.at)
  if after then
    return ";;", after
  end
  return self.source:match("^([()])()", self.at)
end

---@param wanted string
---@return boolean
function Reader:take_token(wanted)
  local token, after = self:token()
  if token == wanted then
    self.at = assert(after)
  end
  return token == wanted
end

---@param keyword string
---@param words pinsh.Word[]
function Reader:add_keyword_command(keyword, words)
  local command = new_command()
  command.program, command.name, command.arguments = { raw = keyword, text = keyword }, keyword, words
  command.keyword = true
  table.insert(self.script.commands, command)
end

---@param name string
function Reader:function_body(name)
  local commands, pipelines = self:mark()
  self:skip_lines()
  self:expect(self:nested(self.compound_command))
  self:place("defined_in", name, commands, pipelines)
end

---Each reads what follows the token that it is named for.
---@type table<string, fun(self: pinsh.SyntaxReader, keyword: string)>
local COMPOUND = {}

COMPOUND["("] = function(self)
  local commands, pipelines = self:mark()
  self:body(")")
  self:place("subshell", true, commands, pipelines)
end

COMPOUND["{"] = function(self)
  self:body("}")
end

COMPOUND["if"] = function(self)
  local closer
  repeat
    closer = self:body("then") and self:body("elif", "else", "fi")
  until closer ~= "elif"
  if closer == "else" then
    self:body("fi")
  end
end

COMPOUND["while"] = function(self)
  if self:body("do") then
    self:body("done")
  end
end
COMPOUND["until"] = COMPOUND["while"]

COMPOUND["for"] = function(self, keyword)
  self:skip_blanks()
  if not self:arithmetic() then
    local words = { self:expect(self:word()) }
    self:skip_lines()
    local word = self:sees("^in%f[ \t\n;]") and self:word()
    while word do
      table.insert(words, word)
      self:skip_blanks()
      word = self:word()
    end
    self:add_keyword_command(keyword, words)
  end
  self:skip_blanks()
  self:take("^;")
  self:skip_lines()
  if self:take_token("{") then
    self:body("}")
  elseif self:expect(self:take_token("do")) then
    self:body("done")
  end
end
COMPOUND["select"] = COMPOUND["for"]

local ENDS_CASE_ITEM = strings.set(";; esac")

COMPOUND["case"] = function(self)
  self:skip_blanks()
  self:expect(self:word())
  self:skip_lines()
  self:expect(self:take("^in%f[ \t\n]"))
  repeat
    self:skip_lines()
    if self:take_token("esac") then
      return
    end
    self:take("^%(")
    repeat
      self:skip_blanks()
      self:expect(self:word())
      self:skip_blanks()
    until not self:take("^|")
  until not self:expect(self:take("^%)")) or self:list(ENDS_CASE_ITEM) ~= ";;"
end

COMPOUND["[["] = function(self, keyword)
  local words = {}
  repeat
    self:skip_lines()
    local word = self:word()
    table.insert(words, word)
  until word and word.raw == "]]" or not word and not self:expect(self:take("^[&|()<>]#*"))
  self:add_keyword_command(keyword, words)
end

COMPOUND["function"] = function(self)
  self:skip_blanks()
  local name = self:expect(self:word())
  self:take("^[ \t]*%([ \t]*%)")
  self:function_body(name and name.text or "")
end

COMPOUND["coproc"] = function(self)
  self:skip_blanks()
  local start, commands, pipelines = self.at, self:mark()
  local name = not self:token() and self:take("^([%a_][%w_]*)[ \t]+")
  if not COMPOUND[self:token() or ""] then
    self.at, name = start, nil
  end
  table.insert(self.script.coprocesses, name or "COPROC")
  self:expect(self:command())
  self:place("subshell", true, commands, pipelines)
  self:place("background", true, commands, pipelines)
end

---@return boolean found
function Reader:compound_command()
  local token, after = self:token()
  if not COMPOUND[token] then
    return false
  elseif not self:arithmetic() then
    self.at = assert(after)
    self:nested(COMPOUND[token], token)
  end
  local command = new_command()
  repeat
    local stop = self.at
    self:skip_blanks()
    local redirection = self:redirection()
    table.insert(command.redirections, redirection)
    self.at = redirection and self.at or stop
  until not redirection
  if command.redirections[1] then
    table.insert(self.script.commands, command)
  end
  return true
end

---@return boolean found
---@return pinsh.SimpleCommand? command if it is a simple one
function Reader:command()
  if CLOSERS[self:token()] then
    return false
  elseif self:compound_command() then
    return true
  end
  return self:simple_command()
end

-- Lists

---@return pinsh.Stage?
function Reader:stage()
  local first, all = self.at, self.script.commands
  local before = #all
  local found, command = self:command()
  if not found then
    return nil
  end
  local text, stop = self.source:sub(first, self.at - 1), not self.is_inner and self.at - 1 or nil
  return { text = text, stop = stop, command = command, first_command = before + 1, last_command = #all }
end

---@return pinsh.Pipeline?
function Reader:pipeline()
  local pipeline, first, commands, pipelines = { stages = {} }, self.at, self:mark()
  while self:token() == "!" or self:token() == "time" do
    self:take("^%S%l*")
    self:take("^[ \t]+%-p%f[%s]")
    self:skip_blanks()
  end
  local stage = self:stage()
  if not stage and self.at == first then
    return nil
  end
  while stage do
    table.insert(pipeline.stages, stage)
    self:skip_blanks()
    local bar = not self:sees("^||") and self:take("^|&?")
    if not bar then
      break
    end
    stage.pipes_stderr = bar == "|&" or nil
    self:skip_lines()
    stage = self:expect(self:stage())
  end
  if pipeline.stages[2] then
    self:place("subshell", true, commands, pipelines)
    table.insert(self.script.pipelines, pipeline)
  end
  return pipeline
end

---Reads pipelines that are joined by `&&` and `||`, and the `;` or `&` after them.
---@return boolean found
function Reader:statement()
  local commands, pipelines = self:mark()
  local pipeline = self:pipeline()
  if not pipeline then
    return false
  end
  while pipeline and (self:take("^&&") or self:take("^||")) do
    self:skip_lines()
    pipeline = self:expect(self:pipeline())
  end
  if self:take("^&") then
    self:place("subshell", true, commands, pipelines)
    self:place("background", true, commands, pipelines)
    pipeline = nil
  elseif not CLOSERS[self:token()] then
    self:expect(self:take("^;") or self:sees("^\n") or self.at > #self.source)
  end
  if self.depth == 0 then
    self.script.last = pipeline
  end
  return true
end

---Reads statements up to one of `closers`, or without them to the end.
---@param closers? table<string, true>
---@return string? closer
function Reader:list(closers)
  while true do
    self:skip_lines()
    local token, after = self:token()
    if self.at > #self.source then
      self:expect(not closers and not self.documents[1])
      return nil
    elseif closers and closers[token] then
      self.at = assert(after)
      return token
    elseif not self:expect(self:statement()) then
      self.at = math.max(after or 0, self.at + 1)
    end
  end
end

---Reads a list that may not be empty.
---@param ... string its closers
---@return string? closer
function Reader:body(...)
  self:skip_lines()
  self:expect(not CLOSERS[self:token()])
  return self:list(strings.set(table.concat({ ... }, " ")))
end

---@param text string
---@return pinsh.Script
function syntax.read(text)
  local script = { commands = {}, pipelines = {}, coprocesses = {}, complete = true }
  local reader = { source = text, at = 1, script = script, depth = 0, documents = {}, substitutions = 0 }
  reader.reread = { bytes = 0, limit = syntax.MAX_DEPTH * #text }
  setmetatable(reader, Reader):list()
  return script
end

---@param command pinsh.SimpleCommand
---@return pinsh.Word[] words all of them, with the files of its redirections
function syntax.words(command)
  local words = { command.program }
  for _, group in ipairs({ command.assignments, command.arguments }) do
    table.move(group, 1, #group, #words + 1, words)
  end
  for _, redirection in ipairs(command.redirections) do
    table.insert(words, not redirection.document and redirection.target or nil)
  end
  return words
end

return syntax
