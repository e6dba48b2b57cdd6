// Each real client on a terminal, after `pinsh setup` and nothing else, in the mode that it comes with.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { CLIENTS } from "./clients.mjs";
import { newUser } from "./user.mjs";

async function newProject(name, variables) {
  const user = await newUser(name);
  Object.assign(user.env, variables);
  await user.run("git", ["init", "-q"]);
  await user.run(process.env.PINSH, ["setup", name, "--yes"]);
  return user;
}

for (const [name, { pinsh, prompts }] of Object.entries(CLIENTS)) {
  if (name === "codex") continue; // It has more to show, below.

  test(`${name} gets a command through as it comes`, async () => {
    const user = await newProject(name);
    const call = pinsh("win_bash", { command: "echo in ${PWD##*/}; (exit 7)" });
    const { read, asked, firstRequest } = await user.sitAt({ call });
    assert.match(read.call, /^in work\n\[exit code: 7\]$/m);
    assert.deepEqual(Object.keys(asked), prompts.call ? ["call"] : []);
    assert.ok(JSON.stringify(firstRequest.tools).includes(`"${call.name}"`), "win_bash is not in the first request");
  });
}

describe("codex as it comes", () => {
  const bash = (command, more) => CLIENTS.codex.pinsh("win_bash", { command, ...more });
  const LONG = `echo ${"a".repeat(80)} >../outside`;
  const VARIABLES = { JAVA_HOME: "/opt/java", HTTPS_PROXY: "http://127.0.0.1:1", SSH_AUTH_SOCK: "/none/agent" };
  let user, read, asked;
  before(async () => {
    user = await newProject("codex", VARIABLES);
    ({ read, asked } = await user.sitAt(
      {
        once: bash(`${LONG}\ncat; echo " in \${PWD##*/}"`, { stdin: "its input" }),
        denied: bash("touch ../denied"),
        forSession: bash(`printenv ${Object.keys(VARIABLES).join(" ")}`),
        later: bash("echo later"),
      },
      { denied: "Deny", forSession: "Allow for this session" },
    ));
  });

  test("gets a command through after one prompt, which shows all of it", () => {
    for (const part of [LONG, "cat; echo", "Input: its input", `Folder: ${user.work}`]) {
      assert.ok(asked.once.includes(part), asked.once);
    }
    assert.match(read.once, /^its input in work$/m);
    assert.ok(existsSync(join(user.work, "../outside")));
  });

  test("runs nothing that the user denies", () => {
    assert.match(read.denied, /SANDBOX_UNSUPPORTED.*approval/);
    assert.equal(existsSync(join(user.work, "../denied")), false);
  });

  test("asks no more once the user has allowed it for the session", () => {
    assert.deepEqual(Object.keys(asked), ["once", "denied", "forSession"]);
    assert.match(read.later, /^later$/m);
  });

  test("passes on the toolchain, proxy and ssh agent variables", () => {
    assert.ok(read.forSession.includes(Object.values(VARIABLES).join("\n")), read.forSession);
  });
});
