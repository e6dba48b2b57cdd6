-- Errors that a user or a model is meant to read. Any other error is a bug in pinsh.
local errors = {}

---@class pinsh.Error
---@field code string
---@field message string one line or more, without the code
---@field data? table what a front may pass on beside the message
local Error = {}

function Error:__tostring()
  return self.code .. ": " .. self.message
end

---@param code string
---@param message string
---@param data? table
---@return pinsh.Error
function errors.new(code, message, data)
  return setmetatable({ code = code, message = message, data = data }, Error)
end

---Raises a coded error. With further arguments, `message` is their format.
---@param code string
---@param message string
---@param ... any
---@return any never so that it can stand where a value is wanted
function errors.raise(code, message, ...)
  error(errors.new(code, select("#", ...) > 0 and message:format(...) or message))
end

---A message handler for xpcall: keeps a coded error, and gives a bug the code INTERNAL and a traceback.
---@param thrown any
---@return pinsh.Error
function errors.coded(thrown)
  if getmetatable(thrown) == Error then
    return thrown
  end
  return errors.new("INTERNAL", debug.traceback(tostring(thrown), 2))
end

---@return pinsh.Error
function errors.out_of_memory()
  return errors.new("OUT_OF_MEMORY", "The engine ran out of memory.")
end

---@param thrown any an error, with or without a traceback
---@return boolean
function errors.is_out_of_memory(thrown)
  return type(thrown) == "string" and thrown:match("^[^\n]*"):find("not enough memory$") ~= nil
end

---Lua calls no message handler when memory runs out.
---@param ok boolean
---@return boolean ok
---@return any ...
local function with_coded_failure(ok, ...)
  if not ok and getmetatable((...)) ~= Error then
    return false, errors.is_out_of_memory((...)) and errors.out_of_memory() or errors.new("INTERNAL", tostring((...)))
  end
  return ok, ...
end

---pcall whose failure is always a pinsh.Error.
---@param action function
---@param ... any
---@return boolean ok
---@return any ...
function errors.try(action, ...)
  return with_coded_failure(xpcall(action, errors.coded, ...))
end

return errors
