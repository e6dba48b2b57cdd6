import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { shellRow } from "./support/deployment.mjs";
import { deployFor } from "./support/fixture.mjs";

const RULE = 'return { id = "touch", when = { program = "touch" }, ask = "It makes a file." }';

test("a rule that asks", async (t) => {
  const deployment = await deployFor(t);
  const rules = join(deployment.state, "profiles/headless/rules");
  await mkdir(rules);
  await writeFile(join(rules, "touch.lua"), RULE);
  const host = await deployment.start(shellRow({ rules: ["rules"] })); // A relative path starts at the profile.
  const made = (name) => existsSync(join(deployment.workspace, name));

  await t.test("is a denial that says why, in stock full access", async () => {
    await host.answerApprovals("allowed-once");
    const result = await (await host.session()).bash("touch unasked");
    assert.match(result, /^Error: COMMAND_DENIED.*It makes a file.*nobody can be asked.*approval policy is `never`/s);
    assert.deepEqual([made("unasked"), await host.takeApprovals()], [false, []]);
  });

  const session = await host.session();
  await session.setApprovalPolicy("ask");

  await t.test("shows the whole command, its folder and the reason in the host's prompt", async () => {
    await session.bash("true && touch allowed");
    const [prompt, ...more] = await host.takeApprovals();
    for (const part of ["true && touch allowed", deployment.workspace, "It makes a file."])
      assert.ok(prompt.includes(part));
    assert.deepEqual([made("allowed"), more], [true, []]);
  });

  await t.test("runs nothing if the user refuses, or if nobody answers", async () => {
    await host.answerApprovals("rejected");
    assert.match(await session.bash("touch refused"), /^Error: COMMAND_DENIED/);
    await host.answerApprovals();
    assert.match(await session.bash("touch refused", { run_in_background: true }), /nobody can be asked/);
    assert.equal(made("refused"), false);
  });

  await t.test("asks in full access with the manual's patch", async () => {
    const manual = await readFile(new URL("../../docs/dsh.md", import.meta.url), "utf8");
    await host.stop();
    await writeFile(join(rules, "../cordis.patch.yml"), manual.match(/```yaml\n(- id: permission.*?)```/s)[1]);
    const patched = await deployment.start(shellRow({ rules: [rules] }));
    await patched.answerApprovals("allowed-once");
    await (await patched.session("danger-full-access")).bash("touch patched");
    assert.deepEqual([made("patched"), (await patched.takeApprovals()).length], [true, 1]);
  });
});
