local allowlist = require("pinsh.doctor.probe.allowlist")

local function argv(line)
  local words = {}
  for word in line:gmatch("%S+") do
    words[#words + 1] = word:gsub("_", " ")
  end
  return words
end

local function refusal(line, shape)
  local ok, problem = pcall(allowlist.permit_check, argv(line), { shape and argv(shape) })
  return not ok and tostring(problem) or nil
end

describe("the allowlist", function()
  it("takes its own shapes, under any spelling of the program", function()
    assert.is_nil(refusal("git config --get http.proxy"))
    assert.is_nil(refusal("NPM.cmd --version"))
  end)

  it("takes no more arguments, and no option in place of a value", function()
    for _, line in ipairs({ "git --version x", "git config --get --file=x", "git", "node -e 1", "gitx --version" }) do
      assert.matches("^E_READONLY_VIOLATION: .* not on the allowlist", refusal(line))
    end
  end)

  it("is extended by a deployer's shapes", function()
    assert.is_nil(refusal("corp show vpn --as=json", "corp show * --as=*"))
    assert.truthy(refusal("corp show -f --as=json", "corp show * --as=*"))
    assert.truthy(refusal("corp show vpn --to=json", "corp show * --as=*"))
  end)

  it("looks for verbs, not at paths or operands", function()
    for _, line in ipairs({
      "git ls-files --eol config/*.sh",
      "git ls-files config",
      "git --no-pager log docs/icacls.md",
      "git -C x config --list",
      "npm view set",
      "reg query HKCU\\add",
    }) do
      assert.is_nil(refusal(line, line))
    end
  end)

  it("takes any number of values for a closing ...", function()
    assert.is_nil(refusal("corp show a b", "corp show ..."))
    assert.truthy(refusal("corp show", "corp show ..."))
    assert.truthy(refusal("corp show a --delete", "corp show ..."))
  end)

  it("refuses a write verb even where a deployer's shape allows it", function()
    local cmdlets = "Set-Content add-content Out-File New-Item Remove-Item Move-Item Copy-Item Rename-Item \z
      Set-ExecutionPolicy New-ItemProperty Set-ItemProperty [Environment]::SetEnvironmentVariable('a',1)"
    for _, cmdlet in ipairs(argv(cmdlets)) do
      assert.matches("changes the machine", refusal("pwsh -c 1|" .. cmdlet, "pwsh -c *"))
    end
    for _, line in ipairs({
      "icacls x",
      "takeown.exe /f x",
      "REG ADD HKCU",
      "npm config set a b",
      "git -C x config a.b c",
      "git config --unset a.b",
      "gh config set a b",
      "dsh plugin add x",
      "cmd /c reg.exe_add_HKCU",
      "cmd /c C:\\Windows\\System32\\setx_a_b",
      "sh -c true;/usr/bin/git_config_a.b_c",
      "npm --prefix x config set a b",
    }) do
      assert.matches("changes the machine", refusal(line, line))
    end
  end)
end)
