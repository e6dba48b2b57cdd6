-- Our parser against ConvertStringSecurityDescriptorToSecurityDescriptor. Wine's knows no object or conditional
-- entries, misreads NO_ACCESS_CONTROL and gives a SACL's flags to the DACL, so those are left to sddl_spec.lua.
-- ALIASES are the ones that it knows.
local program = require("spec.support.program")
local sddl = require("pinsh.core.sddl")
local words = require("pinsh.strings").words

local ALIASES = words("WD CO CG OW NU IU SU AN ED PS AU RC SY LS NS AC BA BU BG PU AO SO PO BO RE RU RD NO LW ME HI SI")
local RIGHTS = words("GA GX GW GR SD RC WD WO CC DC LC SW RP WP DT LO CR FA FR FW FX KA KR KW KX NW NR NX")
local ENTRY_FLAGS = { OI = 0x01, CI = 0x02, NP = 0x04, IO = 0x08, ID = 0x10, SA = 0x40, FA = 0x80 }
local ENTRY_TYPES = { [0] = "A", "D", "AU", "AL", [0x11] = "ML" }

local function pick(list)
  return list[math.random(#list)]
end

local function some(list, chance)
  local chosen = ""
  for _, word in ipairs(list) do
    chosen = chosen .. (math.random() < chance and word or "")
  end
  return chosen
end

local function random_sid()
  local sid = "S-1-" .. pick({ 1, 4, 5, 15, 16 })
  for _ = 1, math.random(15) do
    sid = sid .. "-" .. math.random(0, pick({ 1000, 0xffffffff }))
  end
  return pick({ sid, pick(ALIASES) })
end

local function random_list(types)
  local text = ""
  for _ = 1, math.random(0, 6) do
    local mask = pick({ some(RIGHTS, 0.1), pick({ "0x%x", "0x%08X" }):format(math.random(0, 0xffffffff)) })
    text = text .. ("(%s;%s;%s;;;%s)"):format(pick(types), some(words("OI CI NP IO ID SA FA"), 0.3), mask, random_sid())
  end
  return text
end

local function random_descriptor()
  return "O:"
    .. random_sid()
    .. some({
      "G:" .. random_sid(),
      "D:" .. some(words("P AR AI"), 0.4) .. random_list({ "A", "D" }),
      "S:" .. random_list({ "AU", "AL", "ML" }),
    }, 0.8)
end

local function decode_sid(bytes, at)
  local revision, count, authority = string.unpack(">BBI6", bytes, at + 1)
  local subauthorities = { string.unpack("<" .. ("I4"):rep(count), bytes, at + 9) }
  return table.concat({ "S", revision, authority, table.unpack(subauthorities, 1, count) }, "-")
end

--- `control` is shifted so that a SACL's bits stand where a DACL's do.
local function decode_list(bytes, at, control)
  local list = { entries = {}, null = false, protected = control & 0x1000 ~= 0 }
  list.auto_inherited, list.auto_inherit_required = control & 0x400 ~= 0, control & 0x100 ~= 0
  local count = string.unpack("<I2", bytes, at + 5)
  at = at + 8
  for index = 1, count do
    local kind, bits, size, mask = string.unpack("<BBI2I4", bytes, at + 1)
    local flags = {}
    for name, bit in pairs(ENTRY_FLAGS) do
      flags[name] = bits & bit ~= 0 or nil
    end
    list.entries[index] = { type = ENTRY_TYPES[kind], flags = flags, mask = mask, sid = decode_sid(bytes, at + 8) }
    at = at + size
  end
  return list
end

local function decode(hex)
  local bytes = hex:gsub("..", function(pair)
    return string.char(tonumber(pair, 16))
  end)
  local control, owner, group, sacl, dacl = string.unpack("<xxI2I4I4I4I4", bytes)
  return {
    owner = owner > 0 and decode_sid(bytes, owner) or nil,
    group = group > 0 and decode_sid(bytes, group) or nil,
    dacl = dacl > 0 and decode_list(bytes, dacl, control) or nil,
    sacl = sacl > 0 and decode_list(bytes, sacl, control >> 1) or nil,
  }
end

local function ours(text)
  local descriptor = sddl.parse(text)
  for _, list in pairs(descriptor and { descriptor.dacl, descriptor.sacl } or {}) do
    for _, entry in ipairs(list.entries) do
      entry.text = nil
    end
  end
  return descriptor or "refused"
end

--- Returns how many of the texts both refuse.
local function compare(texts)
  local stdin = table.concat(texts, "\n") .. "\n"
  local answers = words(program.run({ program.root .. "/bin/sddl-oracle.exe" }, { stdin = stdin }).stdout)
  assert.equal(#texts, #answers)
  local refused = 0
  for index, answer in ipairs(answers) do
    assert.same(answer == "refused" and answer or decode(answer), ours(texts[index]), texts[index])
    refused = refused + (answer == "refused" and 1 or 0)
  end
  return refused
end

describe("the SDDL parser and the system's converter #windows", function()
  it("agree on the aliases", function()
    assert.equal(0, compare(words("O:" .. table.concat(ALIASES, " O:"))))
  end)

  it("agree on 500 generated descriptors", function()
    math.randomseed(1)
    local texts = {}
    for index = 1, 500 do
      texts[index] = random_descriptor()
    end
    assert.equal(0, compare(texts))
  end)

  it("refuse the same broken ones", function()
    local texts = words("X:BA O:ZZ D:(Q;;FA;;;WD) D:(A;XX;FA;;;WD) D:(A;;XX;;;WD) D:(A;;FA;;WD) D:(A;;FA;;;ZZ)")
    assert.equal(#texts, compare(texts))
  end)
end)
