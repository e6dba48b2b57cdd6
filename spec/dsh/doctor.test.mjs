import assert from "node:assert/strict";
import { readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { deployFor } from "./support/fixture.mjs";

const DOCTOR = "dsh_env_doctor";
const EXPLAIN = [DOCTOR, { mode: "explain", input: "C.4" }];
const FIX = [DOCTOR, { mode: "fix", fix: { id: "C.4", confirm: true } }];
const BROKEN = "[user]\n\tname = Someone\n[credential]\n\thelper = no-such-helper\n";

test("the doctor in the host", async (t) => {
  const deployment = await deployFor(t);
  const host = await deployment.start();
  const gitConfig = join(deployment.home, ".gitconfig");

  // Every verdict is ok, so the details show what each write really met.
  const writes = {
    "read-only": [/was denied/, /was denied/],
    "workspace-write": [/accepts writes/, /was denied/],
    "danger-full-access": [/accepts writes/, /accepts writes/],
  };
  for (const [mode, details] of Object.entries(writes)) {
    await t.test(`A.1 and A.2 meet the real sandbox under ${mode}`, async () => {
      const session = await host.session(mode);
      const text = await session.call(DOCTOR, { checks: "A.1,A.2", out: `${mode}.md` });
      assert.match(text, /2 ok/);
      const { value } = await session.execute(DOCTOR, { checks: "A.1,A.2" });
      assert.deepEqual([value.sandboxMode, value.workspaceRoot], [mode, deployment.workspace]);
      details.forEach((detail, index) => assert.match(value.results[index].detail, detail));
      const files = await readdir(deployment.workspace);
      assert.equal(files.includes(`${mode}.md`), mode !== "read-only");
      assert.equal(files.includes(".dsh-doctor-probe"), false);
    });
  }

  await t.test("a full run in the sandbox has the row's config, knows its host, and asks for no approval", async () => {
    const { value } = await (await host.session("workspace-write")).execute(DOCTOR, {});
    const results = Object.fromEntries(value.results.map((result) => [result.id, result]));
    assert.equal(value.results.length, 28);
    assert.match(results["C.1"].detail, /offline/i);
    assert.equal(results["E.1"].verdict, "fail", "dsh is not on PATH, which matters only in DSH");
    assert.deepEqual(await host.takeApprovals(), []);
  });

  await t.test("its skill is in the model's catalogue, and loads", async () => {
    const session = await host.session();
    const [name] = (await session.turn()).requests[0].prompt.match(/[a-z-]*env-doctor[a-z-]*/);
    assert.match(await session.call("skill", { name }), /修吧/);
  });

  /** Explains and then fixes C.4, with the host's prompt answered so. */
  async function attemptFix(mode, outcome) {
    await writeFile(gitConfig, BROKEN);
    await host.answerApprovals(outcome);
    const { results } = await (await host.session(mode)).turn(EXPLAIN, FIX);
    return { text: results[1], prompts: await host.takeApprovals(), config: await readFile(gitConfig, "utf8") };
  }

  await t.test("C.4 is fixed after one approval that shows the exact command", async () => {
    const { text, prompts, config } = await attemptFix("workspace-write", "allowed-once");
    assert.match(text, /fixed and re-checked/i);
    assert.equal(prompts.length, 1);
    assert.match(prompts[0], /git config .*--unset.*no-such-helper/);
    assert.match(config, /Someone/);
    assert.doesNotMatch(config, /no-such-helper/);
  });

  const refusals = {
    rejected: /rejected/,
    cancelled: /cancelled/,
    unavailable: /E_FIX_UNAVAILABLE/,
    always: /E_FIX_UNAVAILABLE/,
  };
  for (const [outcome, message] of Object.entries(refusals)) {
    await t.test(`C.4 is not fixed after the answer "${outcome}"`, async () => {
      const { text, prompts, config } = await attemptFix("workspace-write", outcome);
      assert.match(text, message);
      assert.deepEqual([prompts.length, config], [1, BROKEN]);
    });
  }

  await t.test("under stock full access it says that nobody is asked, and gives the terminal command", async () => {
    const { text, prompts, config } = await attemptFix("danger-full-access", "allowed-once");
    assert.match(text, /^Error: E_FIX_UNAVAILABLE.*without asking.*pinsh'? doctor fix C\.4/s);
    assert.doesNotMatch(text, /user (rejected|refused)/);
    assert.deepEqual([prompts, config], [[], BROKEN]);
  });

  await t.test("under read-only it does not try to escalate", async () => {
    const { text, prompts, config } = await attemptFix("read-only", "allowed-once");
    assert.match(text, /^Error: E_FIX_UNAVAILABLE/);
    assert.deepEqual([prompts, config], [[], BROKEN]);
  });

  await t.test("the guard denies another id or a missing confirm before the tool runs", async () => {
    const session = await host.session("workspace-write");
    await host.takeDispatched();
    const { results } = await session.turn(
      [DOCTOR, { mode: "fix", fix: { id: "A.1", confirm: true } }],
      [DOCTOR, { mode: "fix", fix: { id: "C.4" } }],
      EXPLAIN,
    );
    assert.match(results[0], /^Error: E_FIX_NOT_ALLOWED/);
    assert.match(results[1], /^Error: E_FIX_NEEDS_CONFIRM/);
    assert.deepEqual([await host.takeDispatched(), await host.takeApprovals()], [[DOCTOR], []]);
  });

  await t.test("its tool and its skill go when the row is unloaded", async () => {
    await host.unload("dsh-env-doctor");
    const [request] = (await (await host.session()).turn()).requests;
    assert.doesNotMatch(JSON.stringify(request), /env.doctor/);
  });
});
