// Each real client is set up with `pinsh setup` and run once. Every assertion is on what the model received.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, test } from "node:test";
import { CLIENTS } from "./clients.mjs";
import { OUTPUTS, prepare } from "./outputs.mjs";
import { newUser } from "./user.mjs";

// Codex and Gemini put a few words of their own around each result.
const WRAPPING_BYTES = 50;
const CUT_BY_CLIENT =
  /tokens truncated|too large to read|chars truncated|Output too large|lines truncated|bytes truncated|<persisted/;
const BROKEN_GIT_CONFIG = "[credential]\n\thelper = gone-away\n";

const lastJob = (results) => results.join().match(/.*\b((?:win-bash|job)-\d+)/s)[1];

for (const [name, { pinsh }] of Object.entries(CLIENTS)) {
  const bash = (command, more) => pinsh("win_bash", { command, ...more });

  describe(name, () => {
    let user, said, read, request;
    before(async () => {
      user = await newUser(name);
      prepare(user.work);
      writeFileSync(join(user.home, ".gitconfig"), BROKEN_GIT_CONFIG);
      said = await user.setup();
      ({ read, request } = await user.converse({
        first: bash("kept=yes"),
        hi: bash("echo hi"),
        ...Object.fromEntries(OUTPUTS.map((output) => [output.name, bash(output.command)])),
        manyLines: bash("seq 3000; echo E >&2; (exit 7)"),
        manyBytes: bash("seq -f 'a line of some length, number %g' 1400; echo E >&2; (exit 7)"),
        padded: bash("echo padded", { wait_for_previous: true, description: "Prints", workdir: "" }),
        timedOut: bash("echo begun; sleep 99", { timeoutMs: 1000 }),
        afterwards: bash("echo kept=$kept in ${PWD##*/}"),
        lowered: bash("true", { timeoutMs: 99000000 }),
        handOver: bash("echo listening; until [ -e go ]; do sleep .1; done; echo finished", { until: "listening" }),
        meanwhile: bash("touch go; echo kept=$kept"),
        collected: (results) => pinsh("job_output", { job_id: lastJob(results), wait: true }),
        prompt: bash('read -rp "Name? " name; echo "hello $name, kept=$kept"', { terminal: true, until: "Name?" }),
        typed: (results) => pinsh("job_input", { job_id: lastJob(results), text: "Ada", keys: ["enter"] }),
        job: bash("echo from a job", { run_in_background: true }),
        jobOutput: (results) => pinsh("job_output", { job_id: lastJob(results), wait: true }),
        question: pinsh("dsh_env_doctor", { mode: "explain", input: "C.4" }),
      }));
    });

    test("is set up with its settings and comments kept, and nothing approved that pinsh does not ask about", () => {
      assert.match(said, /bash .* answered/);
      assert.match(user.settings(), /my settings/);
      const approved = [...user.settings().matchAll(/(\w+)\]\s*approval_mode/g)].map(([, tool]) => tool);
      assert.deepEqual(approved.sort(), name === "codex" ? ["job_input", "job_kill", "win_bash"] : []);
      assert.doesNotMatch(user.settings(), /"trust"|default_tools_approval|"allow"/);
    });

    test("tells the model of win_bash", () => {
      assert.match(JSON.stringify(request.tools), /Run commands in a persistent GNU bash/);
      // Copilot CLI passes on the instructions of only some servers.
      if (name !== "copilot") assert.match(JSON.stringify(request), /Run shell commands with win_bash/);
    });

    test("names the directory in the first result", () => {
      assert.ok(read.first.includes(`started in ${user.work}.`), read.first);
    });

    test("shows a short result once, as text", () => {
      assert.match(read.hi, /^hi$/m);
      assert.ok(read.hi.length < WRAPPING_BYTES, read.hi);
    });

    for (const { name: output, matters, under = Infinity } of OUTPUTS) {
      test(`shows what matters of ${output}`, () => {
        for (const line of matters) assert.match(read[output], line);
        assert.ok(Buffer.byteLength(read[output]) < under + WRAPPING_BYTES, read[output]);
        assert.doesNotMatch(read[output], CUT_BY_CLIENT);
      });
    }

    test("shows a failure after long output as a failure", () => {
      for (const text of [read.manyLines, read.manyBytes]) {
        assert.match(text, /^E$.*exit code: 7/ms);
        assert.doesNotMatch(text, CUT_BY_CLIENT);
      }
    });

    test("runs a call that has the client's own arguments", () => {
      assert.match(read.padded, /^padded$/m);
    });

    test("keeps the state through a timeout", () => {
      assert.match(read.timedOut, /begun.*timed out/s);
      assert.match(read.afterwards, /kept=yes in work/);
    });

    test("says when a time limit was lowered, unless the command would become a job first", () => {
      assert.match(read.lowered, ["codex", "claude"].includes(name) ? /\(no output\)$/ : /lowered to 300000/);
    });

    test("hands a command over as a job, and collects the rest", () => {
      assert.match(read.handOver, /^listening$.*job-\d/ms);
      assert.match(read.meanwhile, /kept=yes/);
      assert.match(read.collected, /^finished$.*exit code 0/ms);
    });

    test("answers a prompt on a terminal", () => {
      assert.match(read.prompt, /Name\?/);
      assert.match(read.typed, /hello Ada, kept=yes/);
    });

    test("reads a job", () => {
      assert.match(read.jobOutput, /from a job/);
    });

    test("shows the doctor's question", () => {
      assert.match(read.question, /gone-away.*yes/s);
    });

    test("is taken out again", async () => {
      await user.setup("--remove");
      assert.doesNotMatch(user.settings(), /pinsh config/);
      assert.match(user.settings(), /my settings/);
    });
  });
}

describe("codex, further", () => {
  const { pinsh } = CLIENTS.codex;
  const bash = (command, more) => pinsh("win_bash", { command, ...more });
  const agents = (name, args) => ({ namespace: "multi_agent_v1", name, args });
  let user;
  before(async () => {
    user = await newUser("codex");
    await user.setup();
  });

  test("a subagent's cd does not move its parent", async () => {
    const child = user.model.script([bash('echo "who=$who"; cd /; who=child')]);
    const { read } = await user.converse({
      first: bash("who=parent"),
      spawn: agents("spawn_agent", { message: child.message }),
      wait: (results) => agents("wait_agent", { targets: [JSON.parse(results[1]).agent_id], timeout_ms: 120000 }),
      last: bash("echo $who in ${PWD##*/}"),
    });
    assert.match(child.results[0], /^who=$/m);
    assert.match(read.last, /parent in work/);
  });

  for (const mode of ["workspace-write", "read-only"]) {
    test(`nothing runs under ${mode} where nobody can be asked`, async () => {
      const { read } = await user.converse({ touch: bash("touch ~/outside") }, mode);
      assert.match(read.touch, new RegExp(`SANDBOX_UNSUPPORTED.*${mode}`));
      assert.equal(existsSync(join(user.home, "outside")), false);
    });
  }

  test("comments in its settings are kept, and it still reads them", async () => {
    const other = await newUser("codex");
    const file = join(other.home, CLIENTS.codex.file);
    const mine = `${other.settings()}\n# why\n[mcp_servers.other]\ncommand = "x" # which\nargs = [\n  "a", # what\n]\n`;
    writeFileSync(file, mine);
    await other.setup();
    for (const comment of ["# why", "# which", "# what"]) assert.ok(readFileSync(file, "utf8").includes(comment));
    assert.match(await other.run("codex", ["mcp", "list"]), /other.*pinsh/s);
  });
});
