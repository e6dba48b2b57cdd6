import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { shellRow } from "./support/deployment.mjs";
import { deployFor, HOSTS } from "./support/fixture.mjs";

const CHECK = 'return { id = "E.90", level = "low", title = "", symptoms = { "the VPN is down" }, run = error }';
const FAILS = "echo the VPN is down >&2; false";

async function testNotice(t, options) {
  const deployment = await deployFor(t, options);
  const catalog = join(deployment.root, "company");
  await mkdir(catalog);
  await writeFile(join(catalog, "vpn.lua"), CHECK);
  const config = { offline: true, catalogs: [catalog], options: { "F.2": {} } };
  const host = await deployment.start(shellRow(), { id: "dsh-env-doctor", config });
  const session = await host.session();

  assert.match(await session.bash(FAILS), /dsh_env_doctor \{"checks":"E\.90"\}/);
  await host.unload("dsh-env-doctor");
  assert.doesNotMatch(await session.bash(FAILS), /dsh_env_doctor/);
}

for (const [name, options] of HOSTS) {
  test(`in ${name}, a failed call names a check from the doctor's row while that is loaded`, (t) =>
    testNotice(t, options));
}
