import assert from "node:assert/strict";
import { appendFile, chmod, mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { POWERSHELL, shellRow } from "./support/deployment.mjs";
import { deployFor } from "./support/fixture.mjs";
import { enginesOf } from "./support/processes.mjs";

const GATED = shellRow({ syncWithLiangShen: true });
const PRESETS = {
  insert: [{ id: "agent-presets", name: "@deepseek-ai/dsh-agent-presets", config: { default: "standard" } }],
};
const NO_DOCTOR = { id: "dsh-env-doctor", disabled: true };
const names = ({ requests }) => requests[0].tools.map(({ name }) => name);

async function declarePreset({ state }) {
  await mkdir(join(state, ".agent-presets/liangshen"), { recursive: true });
  await writeFile(join(state, ".agent-presets/liangshen/agent.cordis.yml"), "[]\n");
}

/** The row mounts nothing, says why in one line, keeps no engine and leaves pwsh listed. */
async function assertDeclined(deployment, rows, reason) {
  const host = await deployment.start(...POWERSHELL, NO_DOCTOR, ...rows);
  const tools = await (await host.session()).tools();
  assert.deepEqual([tools.includes("win_bash"), tools.includes("pwsh")], [false, true]);
  const log = await host.log("dsh-win-bash");
  assert.equal(log.length, 1, log.join("\n"));
  assert.match(log[0], /^win_bash is not mounted: .*$/);
  assert.match(log[0], reason);
  assert.deepEqual(enginesOf(deployment), []);
  await host.stop();
}

test("the preset gate", async (t) => {
  const deployment = await deployFor(t);

  await t.test("refuses where there is no preset registry", () =>
    assertDeclined(deployment, [GATED], /no preset registry.*syncWithLiangShen/),
  );

  await t.test("refuses where liangshen is not declared", () =>
    assertDeclined(deployment, [GATED, PRESETS], /not declared.*dsh-liangshen.*syncWithLiangShen/),
  );

  await t.test("admits a declaration that comes after its first look", async () => {
    const late = { insert: [{ id: "late", name: fileURLToPath(new URL("support/late-preset.mjs", import.meta.url)) }] };
    assert.ok(names(await deployment.task([GATED, PRESETS, late])).includes("win_bash"));
  });

  await t.test("admits a declared preset, and logs that", async () => {
    await declarePreset(deployment);
    const host = await deployment.start(GATED, PRESETS);
    assert.ok((await (await host.session()).tools()).includes("win_bash"));
    assert.deepEqual(await host.log("dsh-win-bash"), ["win_bash is mounted; the agent preset liangshen is declared"]);
  });
});

test("the rows", async (t) => {
  const deployment = await deployFor(t);
  const engine = join(deployment.installed, `engine/linux-${process.arch}`);

  await t.test("put both tools in the first request of a one-shot run", async () => {
    await declarePreset(deployment);
    const turn = await deployment.task([GATED, PRESETS], ["win_bash", { command: "echo first" }]);
    assert.ok(names(turn).includes("win_bash") && names(turn).includes("dsh_env_doctor"));
    assert.equal(turn.results[0].trim(), "first");
  });

  await t.test("leave the shell out on Linux until it is enabled", async () => {
    const host = await deployment.start(...POWERSHELL, NO_DOCTOR);
    const tools = await (await host.session()).tools();
    assert.deepEqual([tools.includes("win_bash"), tools.includes("pwsh")], [false, true]);
    assert.deepEqual(await host.log("dsh-win-bash"), []);
    assert.deepEqual(enginesOf(deployment), []);
    await host.stop();
  });

  await t.test("take every config field of the original plugin, under its row id", async () => {
    const row = shellRow({
      timeoutMs: 60000,
      maxStdoutBytes: 1024,
      maxStderrBytes: 1024,
      enableRunInBackground: true,
      description: "Our shell.",
      replacePwsh: true,
    });
    const { requests, results } = await deployment.task([row], ["win_bash", { command: "seq 1000" }]);
    assert.equal(requests[0].tools.find(({ name }) => name === "win_bash").description, "Our shell.");
    assert.match(results[0], /stdout was truncated/);
  });

  await t.test("set and remove the shell's variables", async () => {
    const row = shellRow({ env: { GREETING: "hello", PAGER: null, "DSH_*": null } });
    const command = 'echo "$GREETING ${PAGER-removed} ${DSH_HOME-removed}"';
    const { results } = await deployment.task([row], ["win_bash", { command }]);
    assert.match(results[0], /hello removed removed/);
  });

  await t.test("decline a bad config, naming the field, and the host goes on", async () => {
    await assertDeclined(deployment, [shellRow({ timeoutMs: 5 })], /timeoutMs/);
    await assertDeclined(deployment, [shellRow({ timeout: 5000 })], /timeout\b/);
    await assertDeclined(deployment, [{ ...shellRow(), config: "fast" }], /object/);
  });

  await t.test("mount from a package whose engine has lost its executable bit", async () => {
    await chmod(join(engine, "bin/pinsh"), 0o644);
    const { results } = await deployment.task([shellRow()], ["win_bash", { command: "echo runs" }]);
    assert.equal(results[0].trim(), "runs");
  });

  await t.test("decline a damaged payload, naming the file", async () => {
    await appendFile(join(engine, `share/pinsh/payload/linux-${process.arch}/usr/bin/bash`), "x");
    await assertDeclined(deployment, [shellRow()], /checksum-mismatch.*usr\/bin\/bash/);
  });

  await t.test("decline where the package has no engine", async () => {
    await rm(engine, { recursive: true });
    await assertDeclined(deployment, [shellRow()], /engine for linux-\w+ did not start.*ENOENT/);
  });
});
