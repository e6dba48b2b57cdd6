-- Compiles a module to bytecode that keeps its line numbers, but not the names of its locals and upvalues. Loading
-- those names is a fifth of a module's cost, and string.dump can only strip them together with the lines.
local HEADER_BYTES, INSTRUCTION_BYTES, UPVALUE_BYTES, NUMBER_BYTES = 32, 4, 3, 8
local INTEGER, FLOAT, SHORT_STRING, LONG_STRING = 3, 19, 4, 20
local NO_NAMES = "\x80\x80" -- two counts of 0

---Walks a chunk in the format of Lua 5.4's ldump.c.
---@param chunk string
---@return string
local function without_names(chunk)
  local at, kept, kept_from = 1 + HEADER_BYTES, {}, 1

  local function skip(bytes)
    at = at + bytes
  end

  ---Seven bits to a byte, of which the last has its high bit set.
  local function read_size()
    local size = 0
    repeat
      local byte = chunk:byte(at)
      size, at = size << 7 | byte & 0x7F, at + 1
    until byte >= 0x80
    return size
  end

  local function skip_string()
    skip(math.max(read_size() - 1, 0))
  end

  local function skip_constant()
    local tag = chunk:byte(at)
    skip(1)
    if tag == INTEGER or tag == FLOAT then
      skip(NUMBER_BYTES)
    elseif tag == SHORT_STRING or tag == LONG_STRING then
      skip_string()
    end
  end

  local function skip_pair()
    read_size()
    read_size()
  end

  local function skip_local()
    skip_string()
    skip_pair() -- the first and last instruction of its scope
  end

  local function each(skip_item)
    for _ = 1, read_size() do
      skip_item()
    end
  end

  local function copy_function()
    skip_string() -- the module's name
    skip_pair() -- the first and last line
    skip(3) -- the count of parameters, whether it takes `...`, and the size of its stack
    skip(read_size() * INSTRUCTION_BYTES)
    each(skip_constant)
    skip(read_size() * UPVALUE_BYTES)
    each(copy_function)
    skip(read_size()) -- each instruction's line
    each(skip_pair) -- the lines that are given as absolute numbers
    table.insert(kept, chunk:sub(kept_from, at - 1) .. NO_NAMES)
    each(skip_local)
    each(skip_string) -- the names of the upvalues
    kept_from = at
  end

  copy_function()
  return table.concat(kept)
end

---@param source string
---@param name string of the module
---@return string bytecode
return function(source, name)
  local compiled = assert(load(source, "=" .. name, "t"))
  local bytecode = without_names(string.dump(compiled))
  assert(string.dump(assert(load(bytecode)), true) == string.dump(compiled, true), "the code of " .. name .. " changed")
  return bytecode
end
