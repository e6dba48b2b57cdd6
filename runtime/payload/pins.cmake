# What the Windows payload is made of. PROVENANCE.md repeats these pins: change both together.
set(RELEASE_URL "https://github.com/git-for-windows/git/releases/download/v2.56.0.windows.2")
set(MINIMAL_ARCHIVE "MinGit-2.56.0.2-64-bit.zip")
set(MINIMAL_SHA256 "da35e72aa21c005a5a0d298cfbae110bc1609a815730ea0dde84b01a1b3cd3be")
set(FULL_ARCHIVE "Git-2.56.0.2-64-bit.tar.bz2")
set(FULL_SHA256 "16ca394bdb94b372267d79e1e10b68763674f73e03e0648202a7971a8a730a84")

# lua/pinsh/payload/rules.lua lists the programs. REQUIRED_PROGRAMS and OPTIONAL_PROGRAMS, if set here, replace its lists.
