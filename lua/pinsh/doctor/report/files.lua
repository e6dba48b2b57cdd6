-- Saved reports: the Markdown page and JSON twin that `out` asks for, and what changed between two twins.
local containment = require("pinsh.doctor.probe.containment")
local context = require("pinsh.doctor.context")
local document = require("pinsh.document")
local errors = require("pinsh.errors")
local fs = require("pinsh.fs")
local json = require("pinsh.json")
local markdown = require("pinsh.doctor.report.markdown")
local path = require("pinsh.path")
local report = require("pinsh.doctor.report")

local files = {}

local FILE_MODE, FOLDER_MODE = tonumber("666", 8), tonumber("777", 8)

---@param file string
local function is_markdown_report(file)
  return (document.text(file) or ""):sub(1, #markdown.MARK) == markdown.MARK
end

---@param file string
local function is_json_report(file)
  return document.read(file, report.schema) ~= nil
end

---The two files that `name` stands for. Raises unless both are in the workspace and hold nothing but a report.
---@param run pinsh.DoctorContext
---@param name string
---@return string markdown, string twin
function files.locate(run, name)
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
---@param found pinsh.Findings
---@return pinsh.Text? unwritten why there are no files, if they were asked for
function files.write(run, name, written, found)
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
    local page, twin = files.locate(run, name) -- again, since the checks took time
    written.reportPath = context.native(page)
    save(page, markdown.render(written, run.lang, found.undo))
    save(twin, json.encode(written, true) .. "\n")
  end)
  if not ok then
    written.reportPath = ""
    return { en = "No report was written: {1}", zh = "未写入报告：{1}", problem.message }
  end
end

---A check whose verdict or detail differs. A side is absent when that report lacks the check.
---@class pinsh.Difference
---@field id string
---@field group string
---@field old? pinsh.CheckResult
---@field new? pinsh.CheckResult

---@param old_file string
---@param new_file string
---@return pinsh.Difference[] changes in the order of their ids
function files.diff(old_file, new_file)
  local both, changes = {}, json.array()
  for _, side in ipairs({ { "old", old_file }, { "new", new_file } }) do
    local saved, problem = document.read(side[2], report.schema)
    saved = saved or errors.raise("E_BAD_REPORT", "%s is not a JSON report: %s", side[2], problem)
    for _, result in ipairs(saved.results) do
      both[result.id] = both[result.id] or { id = result.id, group = result.group }
      both[result.id][side[1]] = result
    end
  end
  for _, change in pairs(both) do
    local old, new = change.old or {}, change.new or {}
    if old.verdict ~= new.verdict or old.detail ~= new.detail then
      table.insert(changes, change)
    end
  end
  table.sort(changes, function(a, b)
    return report.id_before(a.id, b.id)
  end)
  return changes
end

return files
