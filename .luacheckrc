std = "lua54"
max_line_length = 120
self = false

files["spec"] = { std = "+busted" }

-- Declarations only: nothing in them is used.
files["lua/types"] = { unused = false, unused_args = false }

-- What the check sandbox leaves out.
files["checks"] = { not_globals = { "io", "os", "debug", "package", "load", "loadfile", "dofile", "print" } }
