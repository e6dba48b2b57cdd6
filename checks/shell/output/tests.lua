-- What many test runners share: TAP, marks, numbered lists of failures, and the words for expected and actual values.
-- stylua: ignore
return {
  id = "output-tests",
  titles = { "^not ok", "^FAIL ", "^FAIL:", "[FAIL]", "^✖ ", "^✗ ", "^[-] ", "^%d) ", "^Failure:$" },
  failures = {
    "^Bail out!", "assertion failed", "Failed asserting", "^Failure/Error:", "^Expected:", "^Actual:", "^Received:",
    "but was:", "^There was %d failure", "^There were %d failures", "^There was %d error", "^There were %d errors",
  },
  passes = {
    "^ok %d", "^ok  ", "^✓", "^✔", "  ✓ ", "  ✔ ", "^√ ", "^PASS ", "^PASS:", "^PASSED", "PASSED$", "[PASS]", "^[+] ",
    "^Passed ", "   Passed ", "... ok$", " OK$", "OK (%d", "^SKIP ", "^SKIP:", "SKIPPED", "^XFAIL", "^# Subtest:",
  },
}
