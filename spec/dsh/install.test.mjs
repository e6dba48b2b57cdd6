import assert from "node:assert/strict";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { run, shellRow } from "./support/deployment.mjs";
import { deployFor } from "./support/fixture.mjs";

const BOTH_TOOLS = [
  ["win_bash", { command: "echo installed" }],
  ["dsh_env_doctor", { checks: "A.1" }],
];

async function unpack(t) {
  const folder = await mkdtemp("/var/tmp/pinsh-dsh-测试 o'é-");
  t.after(() => rm(folder, { recursive: true }));
  await run("tar", ["-xzf", process.env.PINSH_DSH_PLUGIN, "-C", folder]);
  return join(folder, "package");
}

test("a linked folder works, though it cannot import the host's packages", async (t) => {
  const deployment = await deployFor(t, { plugin: `link:${await unpack(t)}` });
  const { results } = await deployment.task([shellRow()], ...BOTH_TOOLS);
  assert.equal(results[0].trim(), "installed");
  assert.match(results[1], /1 ok/);
});

test("the tarball of ./dev package", async (t) => {
  const out = await mkdtemp("/var/tmp/pinsh-packages-");
  t.after(() => rm(out, { recursive: true }));
  const { stdout } = await run("./dev", ["package", "--without-payload", "--out", out], { maxBuffer: Infinity });
  const deployment = await deployFor(t, { plugin: stdout.match(/^.*\.tgz$/m)[0] });
  const pinsh = join(deployment.installed, `engine/linux-${process.arch}/bin/pinsh`);

  await t.test("gives the doctor at once, and win_bash once its user has pinned a bash", async () => {
    const before = await deployment.task([shellRow()], ...BOTH_TOOLS);
    assert.match(before.results[0], /unknown tool/);
    assert.match(before.results[1], /1 ok/);
    await run(pinsh, ["payload", "pin", "/bin/bash"], deployment.options);
    assert.equal((await deployment.task([shellRow()], ...BOTH_TOOLS)).results[0].trim(), "installed");
  });

  await t.test("has a README, whose command for pinning a bash is there", async () => {
    const [, command] = (await readFile(join(deployment.installed, "README.md"), "utf8")).match(
      /web\/(\S+) payload pin/,
    );
    const { stdout } = await run(
      join(deployment.state, "profiles/headless", command),
      ["--version"],
      deployment.options,
    );
    assert.match(stdout, /^pinsh /);
  });

  await t.test("has the engine's version, and a Config made from the engine's schema", async () => {
    const { version } = JSON.parse(await readFile(join(deployment.installed, "package.json"), "utf8"));
    assert.equal((await run(pinsh, ["--version"])).stdout, `pinsh ${version}\n`);
    const { Config } = await import(join(deployment.installed, "shell.js"));
    assert.partialDeepStrictEqual(Config.dict.timeoutMs.meta, { default: 300000, min: 1000, volatile: true });
  });
});
