-- The faults, each made for real on the healthy machine of furnish.sh. All are our own.
--
--   id        the check that must confirm it; `seen_by` lists others that see it too
--   setup     sh that makes it; `profile` is sh that each new terminal then runs; `listens` is a port to occupy
--   command   the sh that fails. It must succeed after the remedy, which is run as it is printed.
--   says      what the finding must mention
--   user      what only the user can add: `before` and `after` the remedy, and what they type in `answers`
--   remedy    for one that needs an administrator, a download or a decision: a part of it. It is not run.
--   silent    the command prints nothing, so only a run of the check finds it
--   unknown   the output has nothing to tie it to, so `explain` must say that it found no cause
local faults = {}

local function add(id, group)
  for _, fault in ipairs(group) do
    fault.name, fault.id = fault[1], id
    table.insert(faults, fault)
  end
end

local FETCH, PING = "git ls-remote origin", "npm ping"
local PIP = 'pip download --quiet --dest "$TMPDIR" checker'
local COMMIT = "git commit -q --allow-empty -m work"
local SSH_REMOTE = 'git remote set-url origin "ssh://git.test:2222$SERVED/repo.git"\n'
local ADDON = [[
echo '{ "targets": [{ "target_name": "a", "sources": ["a.cc"] }] }' >binding.gyp; : >a.cc
]]
local BUILD_ADDON = 'npm rebuild --nodedir="$CACHE/agents-node"'

local function editor(sed)
  local make = [[printf '#!/bin/sh\nsed -i "%s" "$2"\n' >"$M/editor"; chmod +x "$M/editor"]]
  return make:format(sed) .. '; export EDITOR="$M/editor"'
end

local function venv(name, python)
  return ("%s -m venv --without-pip %s; pip --python %s/bin/python install -q checker\n"):format(python, name, name)
end

local function script(name, text)
  return ("printf '%s' >%s; chmod +x %s\n"):format(text, name, name)
end

local function lock(mirror)
  local packages = '"packages": { "": { "dependencies": { "left": "1.0.0" } }, "node_modules/left": '
    .. ('{ "version": "1.0.0", "resolved": "%sleft/-/left-1.0.0.tgz" } }'):format(mirror)
  return ([[echo '{ "lockfileVersion": 3, %s }' >package-lock.json]]):format(packages)
end

add("A.1", {
  { "an unwritable workspace, for touch", setup = "chmod u-w .", command = "touch made.txt", says = "EACCES" },
  {
    "an unwritable workspace, for Node",
    setup = "chmod u-w .",
    command = [[node -e 'require("fs").mkdirSync("dist")']],
    says = "EACCES",
  },
})

add("C.1", {
  {
    "a registry that is down",
    setup = "npm config set registry http://mirror.test:9101/",
    command = PING,
    says = "mirror.test:9101",
    remedy = "npm ping --loglevel=http",
  },
  {
    "a registry that wants a login",
    setup = "npm config set registry http://registry.test:8401/",
    command = "npm view left",
    says = "valid login",
    remedy = "npm login",
  },
  {
    "a root that the system trusts and Node does not",
    setup = "npm config set registry https://registry.test:8444/",
    command = PING,
    says = "Node has its own list",
  },
  {
    "a registry that nobody trusts",
    seen_by = { "C.2" },
    setup = "npm config set registry https://registry.test:8445/",
    command = PING,
    says = "stranger-root",
    remedy = "curl --verbose",
  },
  {
    "a mirror whose certificate has expired",
    seen_by = { "C.2" },
    setup = "npm config set registry https://mirror.test:8446/",
    command = "npm view left",
    says = "known-root",
    remedy = "curl --verbose",
  },
})

add("C.2", {
  {
    "a git server that nobody trusts",
    setup = "git remote set-url origin https://git.test:8445/repo.git",
    command = FETCH,
    says = "stranger-root",
    remedy = "curl --verbose",
  },
  {
    "a git server whose certificate has expired",
    setup = "git remote set-url origin https://git.test:8446/repo.git",
    command = FETCH,
    says = "out of date",
    remedy = "curl --verbose",
  },
})

local NETWORK = { "C.1", "C.2" }

add("C.3", {
  {
    "git's dead proxy",
    setup = "git config --global http.proxy http://127.0.0.1:9001",
    command = FETCH,
    says = "9001",
  },
  {
    "npm's dead proxy",
    seen_by = NETWORK,
    setup = "npm config set https-proxy http://127.0.0.1:9002",
    command = PING,
    says = "9002",
  },
  {
    "a dead proxy in the environment, for curl",
    seen_by = NETWORK,
    profile = "export https_proxy=http://localhost:9003",
    command = "curl -fsS https://other.test:8443/",
    says = "9003",
  },
  {
    "a dead proxy in the environment, for pip",
    seen_by = NETWORK,
    profile = "export HTTPS_PROXY=http://127.0.0.1:9004",
    command = PIP,
    says = "9004",
  },
  {
    "a proxy whose name is unknown",
    setup = "git config http.proxy http://gone.test:8080",
    command = FETCH,
    says = "gone.test",
  },
  {
    "https:// for a plain proxy, for curl",
    seen_by = NETWORK,
    profile = "export https_proxy=https://127.0.0.1:7890",
    command = "curl -fsS https://other.test:8443/",
    says = "write http://",
  },
  {
    "https:// for a plain proxy, for npm",
    seen_by = NETWORK,
    setup = "npm config set https-proxy https://127.0.0.1:7890",
    command = PING,
    says = "write http://",
  },
  {
    "a proxy in quotes",
    seen_by = NETWORK,
    profile = [[export HTTPS_PROXY='"http://127.0.0.1:7890"']],
    command = FETCH,
    says = "not a valid URL",
  },
  {
    "localhost through a proxy",
    profile = "export http_proxy=http://127.0.0.1:7890 https_proxy=http://127.0.0.1:7890",
    command = "git ls-remote http://localhost:8080/repo.git",
    says = "NO_PROXY lacks localhost",
  },
  {
    "SOCKS for pip, where the port also takes HTTP",
    seen_by = NETWORK,
    profile = "export ALL_PROXY=socks5://127.0.0.1:7890",
    command = PIP,
    says = "SOCKS",
  },
})

add("C.4", {
  {
    "a credential helper that is gone",
    setup = "git config --global credential.helper manager-gone",
    command = "git ls-remote https://git.test:8443/private.git",
    says = "manager-gone",
    user = {
      after = [[git config --global --add credential.helper store
        printf 'url=https://dev:right@git.test:8443\n' | git credential approve
        ! git config --get-all credential.helper | grep gone || exit]],
    },
  },
  {
    "no credential helper",
    setup = "git config --global --unset credential.helper",
    command = "git ls-remote https://other.test:8443/private.git",
    says = "No credential helper",
    user = { after = [[printf 'url=https://dev:right@other.test:8443\n' | git credential approve]] },
  },
})

add("C.5", {
  {
    "a backslash in git's config",
    setup = [[printf '%s\n' '[core]' 'editor = C:\Program' >>"$HOME/.gitconfig"]],
    command = "git status",
    says = "cannot read line",
    user = { before = editor("/Program/d") },
  },
  { "a bad value in git's config", setup = "git config core.autocrlf banana", command = "git status", says = "banana" },
  {
    "git's CA file is gone",
    setup = "git config http.sslCAInfo /gone/ca.pem",
    command = FETCH,
    says = "/gone/ca.pem",
  },
  {
    "a signing program that is gone",
    setup = [[git config --global commit.gpgsign true; git config --global gpg.program /gone/gpg
      gpg -q --batch --passphrase '' --quick-generate-key 'Dev <dev@example.test>' ed25519; gpgconf --kill all]],
    command = COMMIT,
    says = "/gone/gpg",
  },
  {
    "a required filter that is missing",
    setup = [[git config --global filter.lfs.process 'git-lfs filter-process'
      git config --global filter.lfs.required true
      echo '*.bin filter=lfs' >.gitattributes; echo data >a.bin]],
    command = "git add a.bin",
    says = "git-lfs",
    remedy = "apt-get install git-lfs",
  },
  {
    "no identity",
    setup = "git config --global --remove-section user; git config --global user.useConfigOnly true",
    command = COMMIT,
    says = "user.email",
    user = { answers = "Dev\ndev@example.test\n" },
  },
  {
    "a commit template that is gone",
    setup = "git config --global commit.template /gone/template",
    command = "GIT_EDITOR='echo work >' git commit -q --allow-empty",
    says = "/gone/template",
  },
  { "an empty cafile", setup = 'echo cafile= >>"$HOME/.npmrc"', command = PING, says = ".npmrc:6", silent = true },
  { "a login for no registry", setup = 'echo _authToken=abc >>"$HOME/.npmrc"', command = PING, says = "no registry" },
  {
    "npm's script shell is gone",
    setup = "npm config set script-shell /gone/bash",
    command = "npm run lint",
    says = "/gone/bash",
  },
  {
    "npm's prefix is not writable",
    setup = 'mkdir -p "$HOME/prefix/lib/node_modules"; chmod -R u-w "$HOME/prefix"',
    command = "npm install --global left",
    says = "global packages",
  },
  {
    "npm's cache is not writable",
    setup = 'mkdir -p "$HOME/.npm/_cacache"; chmod u-w "$HOME/.npm/_cacache"',
    command = "npm cache add left",
    says = "cache",
  },
})

add("C.6", {
  {
    "an unknown host key",
    setup = SSH_REMOTE .. 'rm "$HOME/.ssh/known_hosts"',
    command = FETCH,
    says = "[git.test]:2222",
    user = {
      before = script('"$M/yes"', "#!/bin/sh\\necho yes") .. 'export SSH_ASKPASS="$M/yes" SSH_ASKPASS_REQUIRE=force',
    },
  },
  {
    "no ssh key",
    setup = SSH_REMOTE .. 'rm "$HOME"/.ssh/id_*',
    command = FETCH,
    says = "no key to offer",
    user = { answers = "\n\n\n", after = 'cp "$HOME/.ssh/id_ed25519.pub" "$M/authorized_keys"' },
  },
  {
    "a key that others may read",
    setup = SSH_REMOTE .. 'chmod 644 "$HOME/.ssh/id_ed25519"',
    command = FETCH,
    says = "id_ed25519",
  },
  {
    "an ssh config that others may write",
    setup = SSH_REMOTE .. ': >"$HOME/.ssh/config"; chmod 666 "$HOME/.ssh/config"',
    command = FETCH,
    says = ".ssh/config",
  },
  {
    "something cuts ssh off",
    setup = "git remote set-url origin ssh://git.test:2200/repo.git",
    command = FETCH,
    says = "no ssh server answers",
    remedy = "ssh -v",
  },
})

add("E.1", {
  {
    "a bad NODE_OPTIONS",
    profile = "export NODE_OPTIONS=--no-such-option",
    command = "npm run lint",
    says = "--no-such",
  },
  {
    "NODE_OPTIONS preloads a file that is gone",
    profile = "export NODE_OPTIONS='--require /gone/hook.js'",
    command = "node -e 0",
    says = "/gone/hook.js",
  },
})

add("E.2", {
  { "no pnpm", setup = 'rm "$M/bin/pnpm"', command = "bash -c 'pnpm --version'", says = "pnpm" },
  {
    "no yarn, and npm's prefix is not writable",
    setup = 'rm "$M/bin/yarn"; mkdir "$HOME/prefix"; chmod u-w "$HOME/prefix"',
    command = "yarn --version",
    says = "yarn",
  },
  { "no cargo", setup = 'rm "$M/bin/cargo"', command = "bash -c 'cargo -V'", says = "cargo", remedy = "install cargo" },
})

add("E.5", {
  {
    "a system whose encoding is GBK",
    setup = "echo 中文。 >notes.txt",
    profile = 'export LOCPATH="$CACHE/faults-locales" LANG=zh_CN.GBK',
    command = [[python3 -c 'open("notes.txt").read()']],
    says = "gbk",
  },
  {
    "an externally managed pip",
    profile = "PATH=${PATH#*:}; unset VIRTUAL_ENV",
    command = "pip install -q checker",
    says = "EXTERNALLY-MANAGED",
  },
})

add("E.6", {
  { "a stranded index lock", setup = ": >.git/index.lock", command = "git add package.json", says = "index.lock" },
  { "a stranded config lock", setup = ": >.git/config.lock", command = "git config a.b c", says = "config.lock" },
  {
    "a repository of another owner",
    profile = "export GIT_TEST_ASSUME_DIFFERENT_OWNER=1", -- git's own switch: the namespace has a single user
    command = "git status",
    says = "another user",
  },
})

add("E.7", {
  {
    "a Node that engines rules out",
    setup = "npm pkg set engines.node='>=99'",
    command = "npm install --engine-strict",
    says = ">=99",
    remedy = "node@99",
  },
  {
    "a Node that the repository's .nvmrc rules out, in a subfolder",
    setup = "echo 98 >.nvmrc; mkdir web",
    profile = "cd web",
    command = [[node -e 'require("node:module-of-98")']],
    says = ".nvmrc asks for 98",
    remedy = "node@98",
  },
  {
    "a Node that .tool-versions rules out, in a subfolder",
    setup = "echo nodejs 97.1.0 >.tool-versions; mkdir web",
    profile = "cd web",
    command = "node --option-of-97 -e 0",
    says = ".tool-versions asks for 97.1.0",
    remedy = "node@97.1.0",
  },
})

add("E.8", {
  { "CRLF under bash", setup = script("a.sh", "true\\r\\n\\r\\n"), command = "bash a.sh", says = "a.sh" },
  { "CRLF under sh", setup = script("b.sh", "if true; then\\r\\n:\\r\\nfi\\r\\n"), command = "sh b.sh", says = "b.sh" },
  { "CRLF after #!, from bash", setup = script("c.sh", "#!/bin/sh\\r\\n"), command = "bash -c ./c.sh", says = "c.sh" },
  { "CRLF after #!, from sh", setup = script("run", "#!/bin/sh\\r\\n"), command = "./run", says = "run" },
  {
    "CRLF in manage.py",
    setup = script("manage.py", "#!/usr/bin/env python3\\r\\n"),
    command = "./manage.py",
    says = "manage.py",
  },
  {
    "CRLF that core.autocrlf brings back",
    setup = script("d.sh", "set -e\\n") .. "git config core.autocrlf true; git add d.sh",
    command = "rm d.sh && git checkout -q d.sh && bash d.sh",
    says = "d.sh",
  },
})

add("E.9", {
  {
    "no node_modules, for require",
    setup = "rm -r node_modules",
    command = [[node -e 'require("left")']],
    says = "left",
  },
  { "no node_modules, for a script", setup = "rm -r node_modules", command = "npm run lint", says = "left" },
  {
    "a dependency that is not installed, in a subfolder",
    setup = [[npm pkg set dependencies.right=npm:left@1.0.0; mkdir src; echo 'import "right"' >src/a.mjs]],
    profile = "cd src",
    command = "node a.mjs",
    says = "right",
  },
  {
    "an invalid package.json",
    setup = [[sed -i 's/ }$/, }/' package.json]],
    command = "npm run lint",
    says = "no comma",
    user = { before = editor("s/, }/}/") },
  },
  { "a lock file with a dead mirror", setup = lock("http://mirror.test:9201/npm/"), command = "npm ci", says = "9201" },
  {
    "a lock file with an expired mirror",
    setup = lock("https://other.test:8446/"),
    command = "npm ci",
    says = "8446",
  },
  {
    "a venv whose Python is gone",
    setup = 'mkdir "$M/old"; cp /usr/bin/python3 "$M/old"\n' .. venv(".venv", '"$M/old/python3"') .. 'rm -r "$M/old"',
    command = "bash -c .venv/bin/checker",
    says = "which is gone",
  },
  {
    "a venv that was moved",
    setup = venv("env", "python3") .. "mv env venv",
    command = "venv/bin/checker",
    says = "work/env",
  },
})

add("E.10", {
  {
    "no make for node-gyp",
    setup = ADDON .. 'rm "$M/bin/make"',
    command = BUILD_ADDON,
    says = "make",
    remedy = "build-essential",
  },
  {
    "no compiler for node-gyp",
    setup = ADDON .. 'rm "$M/bin/g++"',
    command = BUILD_ADDON,
    says = "g++",
    remedy = "build-essential",
  },
  {
    "no linker for Rust",
    setup = [[echo 'fn main() {}' >a.rs; rm "$M/bin/cc"]],
    command = "rustc a.rs",
    says = "cc",
    remedy = "build-essential",
  },
  {
    "Docker's daemon is down",
    setup = 'rm "$M/docker.sock"',
    command = "docker ps",
    says = "docker.sock",
    remedy = "systemctl start docker",
  },
})

add("E.11", {
  {
    "a JAVA_HOME that is gone",
    profile = "export JAVA_HOME=/gone/jdk",
    command = "mvn -q --version",
    says = "/gone/jdk",
  },
})

add("F.2", {
  {
    "a full disk",
    setup = 'head -c 1M /dev/zero >"$FAULTS/small/filler"',
    profile = 'cd "$FAULTS/small"',
    command = "head -c 2M /dev/zero >big",
    says = "0.0 GiB",
    remedy = "du -xh",
  },
  {
    "no inodes",
    setup = 'cd "$FAULTS/few"; seq 300 | xargs touch 2>/dev/null || true',
    profile = 'cd "$FAULTS/few"',
    command = "cp $M/profile more",
    says = "0 inodes",
    remedy = "--inodes",
  },
})

add("F.4", {
  {
    "a port that is taken",
    listens = "3000",
    command = [[node -e 'require("net").createServer().listen(3000, "127.0.0.1", process.exit)']],
    says = "python3",
  },
  {
    "a port that is taken, in a message without its number",
    listens = "3001",
    command = [[python3 -c 'import socket, sys; socket.socket().bind(("127.0.0.1", int(sys.argv[1])))' 3001]],
    unknown = true,
  },
})

return faults
