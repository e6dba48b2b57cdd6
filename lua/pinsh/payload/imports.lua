-- Reads which DLLs a 64-bit Windows program or library imports, from the import table of the PE format.
local PE32_PLUS = 0x20B
local SECTION_BYTES, DESCRIPTOR_BYTES = 40, 20

---Raises when an offset leads outside the file.
---@param image string
---@return string[]
local function parse(image)
  ---@param format string
  ---@param offset integer from 0
  local function read(format, offset)
    return string.unpack("<" .. format, image, offset + 1)
  end

  local header = read("I4", 0x3C)
  local optional_header = header + 24
  assert(read("c2", 0) == "MZ" and read("c4", header) == "PE\0\0" and read("I2", optional_header) == PE32_PLUS)
  local section_count, sections = read("I2", header + 6), optional_header + read("I2", header + 20)

  ---@param address integer where something lies once the file is loaded
  ---@return integer offset where it lies in the file
  local function locate(address)
    for index = 0, section_count - 1 do
      local start, size, offset = read("I4I4I4", sections + index * SECTION_BYTES + 12)
      if address >= start and address < start + size then
        return offset + address - start
      end
    end
    error("no section holds the address")
  end

  local names, table_address = {}, read("I4", optional_header + 120)
  local descriptor = table_address ~= 0 and locate(table_address)
  while descriptor and read("I4", descriptor + 12) ~= 0 do
    table.insert(names, (read("z", locate((read("I4", descriptor + 12))))))
    descriptor = descriptor + DESCRIPTOR_BYTES
  end
  return names
end

---@param image string the file's bytes
---@return string[]? names nil unless it is a whole 64-bit program or library
return function(image)
  local ok, names = pcall(parse, image)
  return ok and names or nil
end
