-- What programs of any kind write when they fail. docs/output.md says how words are matched.
-- stylua: ignore
return {
  id = "output-common",
  failures = {
    "error:", "error :", "[error]", "error[", "error!", "=error", ": error", '"level":"error"', "ERROR", "^Error",
    "^Errors", "errors:", "Error:", "exception:", "Exception:", "Exception$", "^Exception", "uncaught",
    "unhandled exception", "fatal:", "fatal error", "[fatal]", "=fatal", "FATAL", "CRITICAL", "panic:", "PANIC",
    "FAIL", "FAILED", "FAILURE", "FAILURES", "[fail]", "^failed", "failed:", "failed!", "failed]", "failed with",
    "failed to compile", "failure:", "failures:", "aborted!", "^✘ ", "^❌", "^⨯ ", "错误：", "错误:", "失败：", "失败:",
  },
  mentions = {
    "error", "errors", "exception", "fail", "failed", "failing", "failure", "fatal", "panic", "crashed", "aborted",
    "timed out", "denied", "refused", "cannot", "could not", "couldn't", "unable to", "错误", "失败",
  },
  notes = { "note:", "warning:", "help:", "hint:", "[warn]", "[warning]", "DEBUG", "[debug]", "警告：" },
  harmless = {
    "0 error", "0 errors", "0 failed", "0 failing", "0 failure", "0 failures", "no error", "no errors", "no failures",
    "error: 0", "errors: 0", "failed: 0", "failures: 0", "fail 0", "fail:  0", "failed=0", "without error",
    "without errors",
  },
  code = {
    "^//", "^/*", "^* ", "^# ", "^-- ", "^if ", "^} ", "^else", "^elif ", "^case ", "^catch", "^except ", "^return ",
    "^throw ", "^raise ", "^def ", "^fn ", "^func ", "^function ", "^class ", "^type ", "^import ", "^from ",
    "^export ", "^const ", "^let ", "^var ", "^public ", "^private ", "^echo ", " = ", " := ", " => ", '("', "('",
    "(`", ");$", '";$', " {$", '",$', "',$", "),$", "^error:$", ": string", ": number", ": unknown", ": null", ": any",
    ": Error;", ": Error |", "error: err,", "error: error", "error: true", "error: false",
  },
}
