import assert from "node:assert/strict";
import { rename } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { POWERSHELL, shellRow } from "./support/deployment.mjs";
import { deployFor, HOSTS } from "./support/fixture.mjs";

const shells = async (session) => (await session.tools()).filter((name) => ["pwsh", "win_bash"].includes(name)).sort();

async function testVisibility(t, options) {
  const deployment = await deployFor(t, options);
  const host = await deployment.start(...POWERSHELL, shellRow());

  await t.test("is not offered to the model, yet a deliberate call runs where the host allows that", async () => {
    const session = await host.session();
    assert.deepEqual(await shells(session), ["win_bash"]);
    const command = "(Get-Command Get-Date).CommandType";
    const result = await session.call("pwsh", { command, description: "Ask about a cmdlet" });
    assert.match(result, options.later ? /unknown tool "pwsh"/ : /^Cmdlet$/m);
  });

  await t.test(
    "stays listed in a restricted session, with its prompt section, and follows a change of mode",
    async () => {
      const [full, restricted] = [await host.session(), await host.session("workspace-write")];
      assert.deepEqual(await shells(restricted), ["pwsh", "win_bash"]);
      assert.deepEqual(await shells(full), ["win_bash"]);
      const promptOf = async (session) => (await session.turn()).requests[0].prompt;
      assert.match(await promptOf(restricted), /Non-zero exits are reported as/);
      assert.doesNotMatch(await promptOf(full), /Non-zero exits are reported as/);

      await full.setMode("read-only");
      await restricted.setMode("danger-full-access");
      assert.deepEqual(await shells(full), ["pwsh", "win_bash"]);
      assert.deepEqual(await shells(restricted), ["win_bash"]);
    },
  );

  await t.test("stays hidden through a restart of the engine, and is back if that finds no payload", async () => {
    const session = await host.session();
    const killEngine = () => session.execute("win_bash", { command: "kill -KILL $PPID" });
    const payload = join(deployment.installed, `engine/linux-${process.arch}/share/pinsh/payload`);
    assert.equal((await killEngine()).isError, true);
    assert.deepEqual(await shells(session), ["win_bash"]);

    await rename(payload, `${payload}.away`);
    await killEngine();
    if (options.later) await session.turn(); // That host has listed a request's tools before the plugin can find out.
    assert.deepEqual(await shells(session), ["pwsh", "win_bash"]);
    assert.match(await session.bash("true"), /^Error: missing-binary.*pwsh/);
    await rename(`${payload}.away`, payload);
    await session.turn();
  });

  await t.test("is back after the row is unloaded", async () => {
    const session = await host.session();
    assert.deepEqual(await shells(session), ["win_bash"]);
    await host.unload("dsh-win-bash");
    assert.deepEqual(await shells(session), ["pwsh"]);
  });

  await t.test("stays listed with replacePwsh: false", async () => {
    const other = await deployment.start(...POWERSHELL, shellRow({ replacePwsh: false }));
    assert.deepEqual(await shells(await other.session()), ["pwsh", "win_bash"]);
  });

  await t.test("stays listed, and the turn goes on, when the host refuses what the plugin calls", async () => {
    const other = await deployment.start(...POWERSHELL, shellRow());
    await (await other.session()).turn();
    await other.breakService("sandboxPolicy", "resolve");
    assert.deepEqual(await shells(await other.session()), ["pwsh", "win_bash"]);
    assert.match((await other.log("dsh-win-bash")).join("\n"), /resolve has changed/);
  });
}

for (const [name, options] of HOSTS) test(`pwsh beside win_bash, in ${name}`, (t) => testVisibility(t, options));
