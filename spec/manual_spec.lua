local fs = require("pinsh.fs")
local path = require("pinsh.path")
local program = require("spec.support.program")

local function read(file)
  return assert(fs.read(path.resolve(file, program.checkout)))
end

local function without_code_blocks(text)
  return (text:gsub("\n *```.-\n *```", ""))
end

--- The anchors that GitHub gives the headings of a page.
local function anchors(file)
  local found, counts = {}, {}
  for heading in ("\n" .. without_code_blocks(read(file))):gmatch("\n#+ ([^\n]+)") do
    local anchor = heading:lower():gsub("[^%w\128-\255 _-]", ""):gsub(" ", "-")
    found[counts[anchor] and anchor .. "-" .. counts[anchor] or anchor] = true
    counts[anchor] = (counts[anchor] or 0) + 1
  end
  return found
end

local function links(file)
  return without_code_blocks(read(file)):gsub("`[^`\n]*`", ""):gmatch("%]%(([^)%s]+)%)")
end

local function pages()
  local found = {}
  for _, name in ipairs(fs.list(program.checkout .. "/docs")) do
    if name:find("%.md$") then
      table.insert(found, "docs/" .. name)
    end
  end
  return found
end

describe("the manual #linux", function()
  it("has no link to a file or a heading that is not there", function()
    local broken = {}
    for _, page in ipairs({ "README.md", "PROVENANCE.md", table.unpack(pages()) }) do
      local here = path.resolve(page, program.checkout)
      for link in links(page) do
        local name, anchor = link:match("^([^#]*)#?(.*)$")
        local file = name == "" and here or path.resolve(name, path.parent(here))
        local resolves = link:find("^https://") or fs.type(file) and (anchor == "" or anchors(file)[anchor])
        if not resolves then
          table.insert(broken, page .. ": " .. link)
        end
      end
    end
    assert.same({}, broken)
  end)

  it("has each of its pages in the README", function()
    local readme = read("README.md")
    for _, page in ipairs(pages()) do
      assert(readme:find("](" .. page .. ")", 1, true), page)
    end
  end)

  it("names only source files that exist, in the page on the architecture", function()
    local files, missing = {}, {}
    for _, folder in ipairs({ "checks", "core", "lua" }) do
      for _, name in ipairs(fs.list_files(program.checkout .. "/" .. folder)) do
        table.insert(files, "/" .. folder .. "/" .. name .. "\n")
      end
    end
    local listing = table.concat(files)
    for name, ending in read("docs/architecture.md"):gmatch("`([%w_./-]+%.(%l+))`") do
      local is_source = ending == "lua" or ending == "c" or ending == "bash"
      if is_source and not listing:find("/" .. name .. "\n", 1, true) then
        table.insert(missing, name)
      end
    end
    assert.same({}, missing)
  end)

  it("has a row for each test lane", function()
    local page = read("docs/architecture.md")
    for _, name in ipairs(fs.list(program.checkout .. "/.ci/lanes")) do
      assert(name == "native.sh" or page:find("| `./dev test " .. name:gsub("%.sh$", ""), 1, true), name)
    end
  end)
end)
