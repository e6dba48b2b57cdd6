// What only a later host shows. It is a simulation: see support/later.mjs. Other files run their tests in it too.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { mkdir, rename, rm, writeFile } from "node:fs/promises";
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

  await t.test("pwsh is back while win_bash fails and points to it", async () => {
    const failing = await deployment.start(...POWERSHELL, shellRow());
    const session = await failing.session();
    const hasPwsh = async () => (await session.tools()).includes("pwsh");
    assert.equal(await hasPwsh(), false);
    await rename(deployment.temp, `${deployment.temp}.away`);
    await writeFile(deployment.temp, "");
    const failure = await session.bash("true").finally(async () => {
      await rm(deployment.temp);
      await rename(`${deployment.temp}.away`, deployment.temp);
    });
    assert.match(failure, /Use the `pwsh` tool/);
    assert.equal(await hasPwsh(), true);
    await session.bash("true");
    assert.equal(await hasPwsh(), false);
    await failing.stop();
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
