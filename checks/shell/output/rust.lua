-- rustc and cargo.
return {
  id = "output-rust",
  titles = { " stdout ----$" },
  failures = { "panicked at" },
  passes = { "... ignored" },
  libraries = { "/rustc/", ".cargo/registry", ": core::", ": std::" },
}
