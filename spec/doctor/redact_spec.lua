local redact = require("pinsh.doctor.probe.redact")
local scratch = require("spec.support.scratch")

describe("redaction", function()
  for _, case in ipairs({
    { "http://u:secret@127.0.0.1:8080", "http://***@127.0.0.1:8080" },
    { "via 'https://u:se@cr/et@proxy:1' now", "via 'https://***@proxy:1' now" },
    { "https://onlytoken@host/@scope/pkg", "https://***@host/@scope/pkg" },
    { "http://u:my pass word@proxy:1", "http://***@proxy:1" },
    { "http://u:12/secret@proxy:2", "http://***@proxy:2" },
    { "http://u:sec and more", "http://*** and more" },
    { "u:secret@proxy:8080", "***@proxy:8080" },
    { "proxy=u:secret@proxy", "proxy=***@proxy" },
    { "//host/:_authToken=abc\n_auth = abc\n_password=abc", "//host/:_authToken=***\n_auth = ***\n_password=***" },
    { "password   =   abc", "password   =   ***" },
    { "!f() { echo username=bo; echo password=abc; }; f", "!f() { echo username=bo; echo password=***; }; f" },
    { [[!echo "password=a b c" # x]], [[!echo "password=***" # x]] },
    { "!helper --token abc get", "!helper --token *** get" },
    { '{"token": "a b"}', '{"token": "***"}' },
    { "Authorization: Bearer abc", "Authorization: Bearer ***" },
    { "Authorization: token abc", "Authorization: token ***" },
    { "AUTHORIZATION: BASIC abc", "AUTHORIZATION: BASIC ***" },
    { "echo ghp_" .. ("a"):rep(36) .. " npm_" .. ("b"):rep(36), "echo *** ***" },
  }) do
    it("masks " .. case[2], function()
      assert.equal(case[2], redact.value(case[1]))
      assert.equal(case[2], redact.value(case[2]))
    end)
  end

  it("leaves ordinary text alone", function()
    for _, text in ipairs({
      "http://127.0.0.1:4873/@scope/pkg",
      "https://host/@scope/pkg",
      "git@host:team/repo.git",
      "http://host:4873/pkg@1.2.3",
      "no 'https://host': try http://[::1]:80, http://host:80. or file://C:/x as bo@corp",
      [[C:\Users\bo@corp\node_modules\@scope]],
      [[file:C:/Users/bo@corp/.gitconfig]],
      [[C:\a;D:\bo@corp]],
      "/usr/bin:/opt/node@20/bin",
      "npm install pnpm@10 and the token is old",
      "npm_config_fetch_retry_maxtimeout=1",
    }) do
      assert.equal(text, redact.value(text))
    end
  end)

  it("masks a key that starts with sk-, but not a name", function()
    assert.equal("a *** b", redact.value("a sk-proj-" .. ("aB3"):rep(10) .. "_x b"))
    assert.equal("/sk-learn-experiments-for-thesis", redact.value("/sk-learn-experiments-for-thesis"))
  end)

  it("masks a password that is also a word only where it stands alone", function()
    scratch.env({ POSTGRES_PASSWORD = "postgres", DB_PASSWORD = "password" })
    for _, text in ipairs({ "/home/postgres-app", [[C:\my postgres app\a]], "http://postgres:1", "postgres.conf" }) do
      assert.equal(text, redact.value(text))
    end
    assert.equal("login with '***' failed", redact.value("login with 'postgres' failed"))
    assert.not_matches("abc", redact.value("password=abc"))
  end)

  it("masks the value of a secret variable wherever it turns up", function()
    scratch.env({ CORP_API_KEY = "p%w(rd-12345" })
    assert.same(
      { said = { "bad *** given" }, code = 1 },
      redact.value({ said = { "bad p%w(rd-12345 given" }, code = 1 })
    )
  end)
end)
