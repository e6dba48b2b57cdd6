-- Go's compiler, vet and tests.
return {
  id = "output-go",
  titles = { "^--- FAIL:", "^panic:", "WARNING: DATA RACE" },
  failures = { ".go:%d:%d: " },
  passes = { "^--- PASS:", "^--- SKIP:", "^=== RUN", "^=== PAUSE", "^=== CONT", "[no test files]" },
  libraries = { "/src/runtime/", "/src/testing/", "/pkg/mod/" },
}
