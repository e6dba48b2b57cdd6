-- Random bash commands. Each program has a name of its own, p1, p2 and so on; text that only looks like one says "no".
local Generator = {}
Generator.__index = Generator

local function pick(choices)
  return choices[math.random(#choices)]
end

local PLAIN_WORDS = {
  "a",
  "-x",
  "--flag=a/b.c",
  "*.txt",
  "$A",
  "${A:-b}",
  "${#A[@]}",
  "$?",
  "'no; no | no'",
  "'\"'",
  '"no | no"',
  '"it\'s"',
  '"\\$(no) \\" \\`no\\`"',
  "\\;",
  "a\\ b",
  "$'no\\'; no'",
  "a#no",
  "done",
  "if",
  "{a,b}",
  "$((1 << 2))",
  "$(( (1 + 2) * 3 ))",
  "'no\nno | no'",
  "${A//\\}/)}",
  "测试",
}

local NESTED_WORDS = {
  "$(<list>)",
  '"a $(<list>) b"',
  "<(<list>)",
  "${A:-$(<simple>)}",
  '"${A:+"$(<simple>)"}"',
  "$((1 + $(<simple>)))",
  "`<name> a | <name>`",
  '"`<name> \\`<name>\\``"',
  '"$(<name> <<\'TEXT\'\nno ) " | no\nTEXT\n)"',
}

local REDIRECTIONS = { ">out", "2>&1", "&>>log", "< in", "{fd}>f", ">|f", "3<>f", "<<<<word>", "> >(<name>)" }

local SIMPLE =
  { "<name>", "<name> <word>", "<name> <word> <word>", "A=<word> <name> <word>", "<name> <redirection> <word>" }

local COMMANDS = {
  "( <list> )",
  "{ <list>; }",
  "{\n<list>\n} <redirection>",
  "if <list>; then <list>; fi",
  "if <list>\nthen <list>\nelif <list>; then <list>; else <list>\nfi",
  "while <list>; do <list>; done",
  "until <list>\ndo\n<list>\ndone <redirection>",
  "for x in <word> <word>; do <list>; done",
  "for x do <list>; done",
  "for ((i = 0; i < 2; i++)); do <list>; done",
  "case <word> in a | b) <list> ;; (c) <list> ;& *) ;; esac",
  "case a in\n  # no )\n  'no)') <list>\nesac",
  "[[ <word> == a* && ( -n <word> || a < b ) ]]",
  "[[ a =~ ^(no|no)$ ]]",
  "(( a = 1 << 2, b > 1 ))",
  "A=(<word> # no )\n<word>)",
  "{ <name> <<END; }\nno | no\n$(<simple>) \\$(no)\nEND\n<name>",
  "{ <name> <<-'END' | <name> <<\\E\n\t$(no) '\n\tEND\n`no`\nE\n}",
}

local FUNCTIONS = { "f() { <list>; }", "function g {\n<list>\n}", "h ()\n( <list> )" }

local LISTS = {
  "<pipeline>",
  "<pipeline>",
  "<pipeline>; <pipeline>",
  "<pipeline> && <pipeline>",
  "<pipeline> ||\n  <pipeline>",
  "<pipeline> & <pipeline>",
  "<pipeline> # no; no '\n<pipeline>",
  "<function>; <pipeline>",
}

local PIPELINES = {
  "<command>",
  "<command>",
  "<command> | <command>",
  "! <command> |& <command>",
  "<command> |\n<command> \\\n  | <command>",
}

function Generator:template(kind, depth)
  local is_deep = depth > 8 or self.names > 30
  if kind == "name" then
    self.names = self.names + 1
    return "p" .. self.names
  elseif kind == "word" then
    return pick((is_deep or math.random(4) > 1) and PLAIN_WORDS or NESTED_WORDS)
  elseif kind == "command" then
    return pick((is_deep or math.random(3) > 1) and SIMPLE or COMMANDS)
  end
  local choices =
    { simple = SIMPLE, redirection = REDIRECTIONS, list = LISTS, pipeline = PIPELINES, ["function"] = FUNCTIONS }
  return is_deep and kind == "list" and "<simple>" or pick(choices[kind])
end

function Generator:expand(kind, depth)
  return (
    self:template(kind, depth):gsub("<(%l+)>", function(part)
      local text = self:expand(part, depth + 1)
      return text:find("^%(") and " " .. text or text -- `$((` would be arithmetic
    end)
  )
end

return function()
  return setmetatable({ names = 0 }, Generator):expand("list", 0)
end
