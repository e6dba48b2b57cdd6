import assert from "node:assert/strict";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { POWERSHELL } from "./support/deployment.mjs";
import { deployFor } from "./support/fixture.mjs";

const PRESET = ["tool-pwsh", "tool-jobs"].map((id) => ({ id, name: `@deepseek-ai/dsh-${id}` }));

test("the web profile, with the default config and tools that come from a preset", async (t) => {
  const deployment = await deployFor(t, { profile: "web" });
  const preset = join(deployment.state, ".agent-presets/liangshen");
  await mkdir(preset, { recursive: true });
  await writeFile(join(preset, "agent.cordis.yml"), JSON.stringify(PRESET));
  // The user's own patch file, as docs/dsh.md has it.
  await writeFile(join(deployment.state, "profiles/web/cordis.patch.yml"), "- id: dsh-win-bash\n  disabled: false\n");
  const host = await deployment.start(...POWERSHELL.filter(({ id }) => id.endsWith("-sandbox")));

  const session = await host.session("danger-full-access", "liangshen");
  const { requests, results } = await session.turn(
    ["win_bash", { command: "echo from a job", run_in_background: true }],
    ["job_output", { job_id: "win-bash-1", wait: true }],
    ["pwsh", { command: "6 * 7", description: "Multiply" }],
  );
  assert.deepEqual(requests[0].tools.map(({ name }) => name).sort(), [
    "dsh_env_doctor",
    "job_input",
    "job_kill",
    "job_list",
    "job_output",
    "win_bash",
  ]);
  assert.match(results[1], /^from a job\n.*exit code: 0/s);
  assert.match(results[2], /^42$/m);
  assert.ok((await (await host.session("workspace-write", "liangshen")).tools()).includes("pwsh"));
});
