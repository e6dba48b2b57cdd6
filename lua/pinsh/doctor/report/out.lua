-- The report files that `out` asks for: Markdown, and its JSON twin.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local markdown = require("pinsh.doctor.report.markdown")
local path = require("pinsh.path")
local report = require("pinsh.doctor.report")

local out = {}

local FILE_MODE, FOLDER_MODE = tonumber("666", 8), tonumber("777", 8)
local LARGEST = 32 << 20

---@param file string
local function is_markdown_report(file)
  return (fs.read(file, LARGEST) or ""):gsub("^\u{FEFF}", ""):sub(1, #markdown.MARK) == markdown.MARK
end

---@param file string
local function is_json_report(file)
  return document.read(file, report.schema) ~= nil
end

---The two files that `name` stands for. Raises unless both are in the workspace and hold nothing but a report.
---@param run pinsh.DoctorContext
---@param name string
---@return string markdown, string twin
function out.locate(run, name)
  local function place(file)
    if not containment.holds(run.workspace, file) then
      errors.raise("E_OUT_OUTSIDE_WORKSPACE", "%s is outside the workspace %s.", file, run.workspace)
    end
    return containment.resolve(file, run.workspace)
  end
  local function claim(file, is_report)
    if fs.type(file) and not (fs.type(file) == "file" and is_report(file)) then
      errors.raise("INVALID_ARGS", "%s exists and is not a report, so it is not replaced. Choose another name.", file)
    end
    return file
  end

  local page = place(name)
  local stem = name:match("^(.*)%.[Mm][Dd]$")
  -- On Windows a colon names a hidden stream of another file.
  if not stem or name:find("%c") or run.platform == "windows" and path.name(page):find(":") then
    errors.raise("INVALID_ARGS", "out must name a Markdown file, such as env-report.md, not %q.", name)
  end
  local twin = place(stem .. ".json")
  return claim(page, is_markdown_report), claim(twin, is_json_report)
end

---@param file string
---@param content string
local function save(file, content)
  local ok, problem = fs.make_folders(path.parent(file), FOLDER_MODE)
  if ok then
    ok, problem = fs.write(file, content, { mode = FILE_MODE })
  end
  return ok or errors.raise("E_OUT_UNWRITABLE", problem or file)
end

---Writes the files and sets the report's path. A failure costs only the files.
---@param run pinsh.DoctorContext
---@param name? string
---@param written pinsh.Report
---@return pinsh.Text? unwritten why there are no files, if they were asked for
function out.write(run, name, written)
  if not name then
    return nil
  elseif run.sandboxMode == "read-only" or run.sandboxMode == "unknown" then
    return {
      en = "No report was written: the sandbox mode is {1}.",
      zh = "未写入报告：沙箱模式为 {1}。",
      run.sandboxMode,
    }
  end
  local ok, problem = errors.try(function()
    local page, twin = out.locate(run, name) -- again, since the checks took time
    written.reportPath = context.native(page)
    save(page, markdown.render(written, run.lang))
    save(twin, json.encode(written, true) .. "\n")
  end)
  if not ok then
    written.reportPath = ""
    return { en = "No report was written: {1}", zh = "未写入报告：{1}", problem.message }
  end
end

return out
