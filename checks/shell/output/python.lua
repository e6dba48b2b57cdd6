-- Python, unittest and pytest.
return {
  id = "output-python",
  titles = { "Traceback (most recent call last):", "^____", "^ERROR: test" },
  failures = { "^E   ", "^AssertionError" },
  passes = { "PASSED [", "PASSED  " },
  libraries = { "site-packages", "dist-packages", "/lib/python", "\\Lib\\", "<frozen " },
}
