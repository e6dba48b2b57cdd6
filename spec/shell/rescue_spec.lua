local async = require("pinsh.async")
local expect = require("spec.support.expect")
local fs = require("pinsh.fs")
local program = require("spec.support.program")
local rescue = require("pinsh.shell.safety.rescue")
local scratch = require("spec.support.scratch")
local shell = require("spec.support.shell")
local uv = require("luv")

-- A repository with one file of each kind.
local REPOSITORY = [[
git init -q -b main repo && cd repo && git config user.name a && git config user.email a@example.com &&
mkdir src build && echo build/ >.gitignore && for name in clean src/edited src/staged; do echo old >$name; done &&
git add . && git commit -qm first && echo edited >src/edited && echo staged >src/staged && git add src/staged &&
echo new >src/new && echo top >top && echo ignored >build/ignored]]

local TRACKED = { ["src/edited"] = "edited\n", ["src/staged"] = "staged\n" }
local UNTRACKED = { ["src/new"] = "new\n", top = "top\n" }
local SRC = { ["src/edited"] = "edited\n", ["src/staged"] = "staged\n", ["src/new"] = "new\n" }
local ALL = { ["src/edited"] = "edited\n", ["src/staged"] = "staged\n", ["src/new"] = "new\n", top = "top\n" }
local EDITED, NEW = { ["src/edited"] = "edited\n" }, { ["src/new"] = "new\n" }

-- Wine's MSYS has no git.
describe("the rescue #linux", function()
  local bash, store

  local function open(settings)
    bash = shell.open(settings)
    store = bash.state .. "/rescued"
    bash:stdout(REPOSITORY)
  end

  -- A busy machine must not run out of time.
  local listed_ms, copied_ms = rescue.LISTED_MS, rescue.COPIED_MS
  local function use_real_time_limits()
    rescue.LISTED_MS, rescue.COPIED_MS = listed_ms, copied_ms
  end
  before_each(function()
    rescue.LISTED_MS, rescue.COPIED_MS = 60000, 60000
    open()
  end)
  after_each(use_real_time_limits)

  local function files_in(folder)
    local files = {}
    for _, name in ipairs(fs.list_files(folder)) do
      files[name] = fs.read(folder .. "/" .. name)
    end
    return files
  end

  --- The files in the folder that a result names.
  local function rescued(result)
    local folder = (result.text or result.message):match(" in (" .. store:gsub("%p", "%%%0") .. "/[%w-]+)")
    return files_in(assert(folder, result.text or result.message))
  end

  for command, expected in pairs({
    ["rm src/edited"] = EDITED,
    ["rm -rf src build clean"] = SRC,
    ["cd .. && rm -rf repo"] = ALL,
    ["mkdir ../other; cd ../other; rm -rf ../r[a-f]p?/"] = ALL,
    ["rm -- src/n*"] = NEW,
    ["rm s*/{new,absent}"] = NEW,
    ["shopt -s globstar; rm **/new"] = NEW,
    ['name=new; (cd src; env rm "$name")'] = NEW,
    ["rm $(echo src/new)"] = NEW,
    ["rm src/$(echo new)"] = NEW,
    ["t=$(mktemp); t=$(echo src/new); rm $t"] = NEW,
    ["ls src/new | xargs rm"] = NEW,
    ["find . -name new -delete"] = NEW,
    ["cd ..; find repo -name new -exec rm {} +"] = NEW,
    ["bash -c 'unlink src/new'"] = NEW,
    ["rm src/new; echo other >src/new"] = NEW,
    ["git reset --hard"] = TRACKED,
    ["cd ..; git -C repo/src -c a.b=c reset -q --ha HEAD"] = TRACKED,
    ["git checkout -- src/edited"] = EDITED,
    ["cd src; git checkout HEAD ."] = TRACKED,
    ["git checkout '*ited'"] = EDITED,
    ["git checkout -qf"] = TRACKED,
    ["git switch --discard-changes main"] = TRACKED,
    ["git restore :/"] = EDITED,
    ["git restore -SW src"] = TRACKED,
    ["git clean -fdx"] = UNTRACKED,
    ["git clean -fd -e top"] = NEW,
    ["git rm -rf src"] = TRACKED,
    ["git stash -u && git stash drop"] = ALL,
    ["git diff | git apply -R"] = EDITED,
    ["git -c alias.undo='checkout .' undo"] = EDITED,
  }) do
    it("keeps what is lost to " .. command, function()
      assert.same(expected, rescued(bash:run(command)))
    end)
  end

  it("says in one line what it kept, and leaves the command's own result alone", function()
    local result = bash:run("rm -v top absent")
    local folder = store .. "/" .. fs.list(store)[1]
    expect.fields({ exitCode = 1, stdout = "removed 'top'\n" }, result)
    assert.same({ "This removed or changed 1 uncommitted file (top). A copy is in " .. folder }, result.notices)
    assert.equal(fs.PRIVATE_FOLDER, fs.stat(folder).mode & tonumber("777", 8))
    assert.equal(fs.PRIVATE_FILE, fs.stat(folder .. "/top").mode & tonumber("777", 8))
  end)

  it("keeps and says nothing when no uncommitted work is lost", function()
    bash:stdout("ln -s src link; touch clean; echo x >../outside")
    for _, command in ipairs({
      "rm -rf clean build link ../outside",
      "false && rm -rf src",
      "rm -f $(echo absent)",
      "git clean -nd; git checkout -qb other; git restore --staged .; git stash -q",
    }) do
      assert.same({}, bash:run(command).notices, command)
    end
    assert.same({}, fs.list(store))
  end)

  it("does not ask git about a command that can lose nothing", function()
    bash:stdout("echo broken >.git/index")
    assert.same({}, bash:run('t=$(mktemp -d); rm -rf "$t" absent; git checkout -q main; git status; :').notices)
  end)

  it("takes any file name, and a repository with no commit", function()
    bash:stdout([[git init -q ../fresh; cd ../fresh; echo 1 >'-需求 *'; echo 2 >$'a\nb'; echo 3 >':c'; git add ./:c]])
    local result = bash:run([[rm -- '-需求 *' $'a\nb' :c]])
    assert.same({ ["-需求 *"] = "1\n", ["a\nb"] = "2\n", [":c"] = "3\n" }, rescued(result))
    assert.not_matches("\n", result.notices[1])
  end)

  it("follows a link to a folder", function()
    bash:stdout("ln -s repo/src ../link")
    assert.same(NEW, rescued(bash:run("rm ../link/new")))
  end)

  it("looks into submodules, and repositories inside others", function()
    bash:stdout([[git clone -q . ../origin; git -c protocol.file.allow=always submodule -q add "$PWD/../origin" lib/sub
      git commit -qm sub; echo mine >lib/sub/clean; git init -q lib/inner; echo too >lib/inner/file]])
    assert.same({ ["lib/sub/clean"] = "mine\n", ["lib/inner/file"] = "too\n" }, rescued(bash:run("rm -rf lib")))
  end)

  it("finds several repositories below a folder that is in none", function()
    bash:stdout("cd ..; for name in all/a all/deep/b; do git init -q $name; echo $name >$name/file; done")
    assert.same({ ["a/file"] = "all/a\n", ["deep/b/file"] = "all/deep/b\n" }, rescued(bash:run("rm -rf all")))
  end)

  it("writes nothing in the repository, and runs none of its programs", function()
    bash:stdout([[printf '#!/bin/sh\necho >>"%s/../ran"; cat' "$PWD" >../program; chmod +x ../program
      echo '* filter=My.own' >.git/info/attributes; cp ../program .git/hooks/post-index-change
      git config filter.My.own.required true
      for key in filter.My.own.{clean,process} core.fsmonitor; do git config $key "$PWD/../program"; done
      touch -d '1 hour' clean; echo odd >src/edited]])
    local listing = "find .git -printf '%p %T@ %C@\n'"
    local before = bash:stdout(listing)
    assert.same({ ["src/edited"] = "odd\n" }, rescued(bash:run("rm clean src/edited")))
    assert.equal(before, bash:stdout(listing))
    assert.is_nil(fs.type(bash.work .. "/ran"))
  end)

  it("covers a job, a call that was handed over, and one that was stopped", function()
    bash:run("rm src/new", { run_in_background = true })
    assert.same(NEW, rescued(bash:call("job_output", { job_id = "job-1", wait = true })))
    bash:run("rm src/edited; echo gone; sleep 99", { ["until"] = "gone" })
    assert.same(EDITED, rescued(bash:call("job_kill", { job_id = "job-2" })))
    assert.same({ top = "top\n" }, rescued(bash:interrupt("rm top")))
  end)

  it("tells of a job's copies with the news of its end", function()
    bash:run("until [[ -e ../go ]]; do sleep 0.02; done; rm src/new", { run_in_background = true })
    local result = program.eventually(function()
      local result = bash:run("touch ../go")
      return result.notices[1] and result
    end)
    assert.same(NEW, rescued(result))
  end)

  it("runs nothing if the call is cancelled meanwhile", function()
    local cancel = async.event()
    scratch.replace(fs, "copy", function(copy, ...)
      cancel:fire()
      return copy(...)
    end)
    expect.refusal(bash:run("rm top", nil, { cancel = cancel }), "CANCELLED")
    assert.same({ "top\n", {} }, { fs.read(bash.work .. "/repo/top"), fs.list(store) })
  end)

  it("says when a limit has cost a file, and only then", function()
    bash:stdout("truncate -s 65M big")
    assert.same({}, bash:run("rm -f $(echo absent)").notices)
    local result = bash:run("rm big top")
    assert.same({ top = "top\n" }, rescued(result))
    expect.contains(result.text, "No copy could be kept of 1 uncommitted file (big)")
    expect.contains(result.text, "2,000 files and 64 MiB")
  end)

  it("copies at most 2,000 files, and the modified ones first", function()
    bash:stdout("mkdir many; touch many/{1..2100}")
    local result = bash:run("rm -r many src")
    assert.equal(2000, #fs.list_files(store))
    expect.fields(TRACKED, rescued(result))
    expect.contains(result.text, "No copy could be kept of 103 uncommitted files")
  end)

  it("lets the command run when git hangs or fails, and says so", function()
    local folder = scratch.folder()
    assert(fs.write(folder .. "/git", "#!/bin/sh\nexec sleep 99", { mode = fs.SHARED_PROGRAM }))
    bash:stdout("echo broken >.git/index")
    expect.contains(bash:run("rm top").text, "Not every uncommitted file at risk could be copied first: git said: ")
    use_real_time_limits()
    local repository = bash.work .. "/repo"
    bash = shell.open({ env = { PATH = folder .. ":" .. os.getenv("PATH") } })
    local result = bash:run("rm src/new", { workdir = repository })
    expect.contains(result.text, "could be copied first: git took too long")
    assert.same({ 0 }, { result.exitCode, fs.type(repository .. "/src/new") })
  end)

  it("says so when the state folder cannot be written", function()
    assert(fs.replace(store, ""))
    expect.contains(bash:run("rm top").text, "No copy could be kept of 1 uncommitted file (top)")
  end)

  describe("drops the oldest copies", function()
    local function old_copy(name, megabytes, days)
      bash:stdout(("mkdir -p '%s/%s'; truncate -s %dM \"$_/file\""):format(store, name, megabytes))
      local time = os.time() - days * 24 * 60 * 60
      assert(uv.fs_utime(store .. "/" .. name, time, time))
    end

    it("past 256 MiB", function()
      old_copy("20200101-000000-aaaaaa", 60, 3)
      old_copy("20200102-000000-bbbbbb", 200, 2)
      old_copy("mine", 1, 30)
      bash:run("rm top")
      assert.same({ "20200102-000000-bbbbbb", fs.list(store)[2], "mine" }, fs.list(store))
    end)

    it("after 7 days, at any start", function()
      old_copy("20200101-000000-aaaaaa", 1, 8)
      old_copy("20200102-000000-bbbbbb", 1, 6)
      program.run({ "pinsh", "exec", "-c", ":" })
      assert.same({ "20200102-000000-bbbbbb" }, fs.list(store))
    end)
  end)

  it("is turned off by shell.rescue", function()
    open({ rescue = false })
    assert.same({ {}, {} }, { bash:run("rm top").notices, fs.list(store) })
  end)
end)
