-- C and C++: compilers, linkers, make, CMake, sanitizers and GoogleTest. MSBuild and .NET share their format.
return {
  id = "output-c",
  titles = { "==ERROR:", "==WARNING:", "WARNING: ThreadSanitizer", ": Failure$" },
  failures = {
    "undefined reference",
    "undefined symbol",
    "multiple definition",
    ": *** ",
    "CMake Error",
    "terminate called",
    "' failed.$",
  },
  passes = { "^[       OK ]", "^[ RUN      ]" },
  libraries = { "/usr/include/", "/usr/lib/", "/include/c++/", "__libc_start", "at System.", "at Microsoft." },
}
