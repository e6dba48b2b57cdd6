// What only a later host shows. It is a simulation: see support/later.mjs. Other files run their tests in it too.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { POWERSHELL, shellRow } from "./support/deployment.mjs";
import { deployFor } from "./support/fixture.mjs";
import { until } from "./support/processes.mjs";

test("in a simulated DSH 0.2", async (t) => {
  const deployment = await deployFor(t, { later: true });

  await t.test("the first request of a one-shot run has the tools, and not pwsh", async () => {
    const { requests, results } = await deployment.task(
      [...POWERSHELL, shellRow()],
      ["win_bash", { command: "echo first" }],
    );
    const names = requests[0].tools.map(({ name }) => name);
    assert.deepEqual(
      ["win_bash", "job_input", "dsh_env_doctor", "pwsh"].map((name) => names.includes(name)),
      [true, true, true, false],
    );
    assert.equal(results[0].trim(), "first");
  });

  const host = await deployment.start(shellRow());

  await t.test("the shell follows its session into another directory, and keeps its variables", async () => {
    const [session, worktree] = [await host.session(), join(deployment.root, "worktree")];
    await mkdir(join(worktree, "src"), { recursive: true });
    await session.bash("kept=yes");
    await session.moveTo(worktree);
    assert.match(await session.bash("echo $kept in ${PWD##*/}; cd src"), /^yes in worktree$/m);
    assert.match(await session.bash("echo in ${PWD##*/}"), /^in src$/m);
  });

  await t.test("the doctor runs its checks in the sandbox", async () => {
    const session = await host.session("read-only");
    const { isError, value } = await session.execute("dsh_env_doctor", { checks: "C.4" });
    assert.equal(isError, false);
    assert.doesNotMatch(JSON.stringify(value), /SANDBOX_UNAVAILABLE/);
    assert.match(JSON.stringify(value), /"C\.4"/);
  });

  await t.test("no temp folder is left after an abrupt exit", async () => {
    const folder = dirname((await (await host.session()).bash("echo $TMPDIR")).trim());
    assert.ok(existsSync(folder));
    await host.stop("process.exit");
    await until(() => !existsSync(folder));
  });
});
