-- C and C++: compilers, linkers, make, CMake, sanitizers and GoogleTest. MSBuild and .NET share their format.
-- stylua: ignore
return {
  id = "output-c",
  titles = { "==ERROR:", "WARNING: ThreadSanitizer", "WARNING: MemorySanitizer", ": Failure$" },
  failures = {
    "undefined reference", "undefined symbol", "multiple definition", ": *** ", "CMake Error", "terminate called",
    "' failed.$",
  },
  passes = { "^[       OK ]", "^[ RUN      ]" },
  libraries = { "/usr/include/", "/usr/lib/", "/include/c++/", "__libc_start", "at System.", "at Microsoft." },
}
