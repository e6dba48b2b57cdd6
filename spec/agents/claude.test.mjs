// Claude Code's subagents and worktrees, with the hook that `pinsh setup` adds and without it.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { CLIENTS } from "./clients.mjs";
import { newUser } from "./user.mjs";

const { pinsh, ownShell } = CLIENTS.claude;
const bash = (command) => pinsh("win_bash", { command });
const WHERE = 'echo "$who in ${PWD##*/}"';

async function newRepository(...options) {
  const user = await newUser("claude");
  mkdirSync(join(user.work, "sub"));
  await user.run("git", ["init", "-q"]);
  await user.run("git", ["-c", "user.name=n", "-c", "user.email=e", "commit", "-qm", "First", "--allow-empty"]);
  await user.setup(...options);
  return user;
}

const worktreeSteps = {
  enter: { name: "EnterWorktree", args: { name: "feature" } },
  inWorktree: bash(WHERE),
  leave: { name: "ExitWorktree", args: { action: "keep" } },
  back: bash(WHERE),
};

function assertFollowsWorktree(read) {
  assert.match(read.inWorktree, /^parent in feature$.*The workspace is now/ms);
  assert.match(read.back, /^parent in work$/m);
}

describe("claude, with its hook", () => {
  let read, plain, isolated;
  before(async () => {
    const user = await newRepository();
    const subagent = ({ message }, more) => ({
      name: "Agent",
      args: { description: "Helps", prompt: message, run_in_background: false, ...more },
    });
    plain = user.model.script([bash(`${WHERE}; cd /; who=child`), bash(WHERE)]);
    isolated = user.model.script([bash(WHERE)]);
    ({ read } = await user.converse({
      first: bash("who=parent"),
      plain: subagent(plain),
      isolated: subagent(isolated, { isolation: "worktree" }),
      afterSubagents: bash(WHERE),
      ownCd: ownShell("cd sub"),
      afterOwnCd: bash(WHERE),
      ...worktreeSteps,
    }));
  });

  test("gives a subagent a shell of its own", () => {
    assert.match(plain.results[0], /^ in work$/m);
    assert.match(plain.results[1], /^child in $/m);
    assert.match(read.afterSubagents, /^parent in work$/m);
  });

  test("starts a subagent's shell in its worktree", () => {
    assert.match(isolated.results[0], /^ in agent-\w+$/m);
  });

  test("is not moved by a cd in Claude Code's own shell", () => {
    assert.match(read.afterOwnCd, /^parent in work$/m);
  });

  test("follows into a worktree and back", () => assertFollowsWorktree(read));
});

test("claude, without its hook, follows into a worktree and back", async () => {
  const user = await newRepository("--no-hook");
  assertFollowsWorktree((await user.converse({ first: bash("who=parent"), ...worktreeSteps })).read);
});
