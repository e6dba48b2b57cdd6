import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { shellRow } from "./support/deployment.mjs";
import { deployFor, HOSTS } from "./support/fixture.mjs";
import { isRunning, until } from "./support/processes.mjs";

const BACKGROUND = { run_in_background: true };
const startJob = async (session, command) => (await session.bash(command, BACKGROUND)).match(/win-bash-\w+/)[0];
const outputUntil = (session, job_id, pattern) =>
  until(async () => (await session.call("job_output", { job_id })).match(pattern)?.input);

async function testJobs(t, options) {
  const deployment = await deployFor(t, options);
  const host = await deployment.start(shellRow());

  await t.test("job_output gives each piece once, and then the exit code", async () => {
    const session = await host.session();
    const job_id = await startJob(session, "echo early; until [ -e go ]; do sleep 0.05; done; echo late; exit 3");
    assert.match(await outputUntil(session, job_id, /early/), /status: running/);
    await session.bash("touch go");
    const rest = await session.call("job_output", { job_id, wait: true });
    assert.match(rest, /^late\n.*\[status: completed, exit code: 3\]$/s);
    assert.doesNotMatch(await session.call("job_output", { job_id }), /early|late/);
  });

  await t.test("no line is lost or repeated while the model keeps reading", async () => {
    const session = await host.session();
    const job_id = await startJob(session, "for i in {1..300}; do echo line $i; sleep 0.005; done");
    const lines = [];
    await until(async () => {
      const { value } = await session.execute("job_output", { job_id });
      lines.push(...(value.text.match(/line \d+/g) ?? []));
      return value.job.status !== "running";
    });
    assert.deepEqual(
      lines,
      Array.from({ length: 300 }, (_, index) => `line ${index + 1}`),
    );
  });

  await t.test("job_kill ends a flooding job, whose output stays under the host's cut", async () => {
    const session = await host.session();
    const job_id = await startJob(session, "yes flood");
    const flood = await outputUntil(session, job_id, /truncated/);
    assert.doesNotMatch(flood, /Full formatted result stored at/);
    await session.call("job_kill", { job_id });
    assert.match(await session.call("job_output", { job_id, wait: true }), /\[status: killed/);
    assert.equal(isRunning(deployment, "yes flood"), false);
  });

  await t.test("a call that is handed over is the host's job, and none of its output comes twice", async () => {
    const session = await host.session();
    const command = "echo early; until [ -e on ]; do sleep 0.05; done; echo late; exit 3";
    const first = await session.bash(command, { until: "early" });
    assert.match(first, /^early\n\[win-bash-\w+: running/);
    await session.bash("touch on");
    const job_id = first.match(/win-bash-\w+/)[0];
    assert.match(await session.call("job_output", { job_id, wait: true }), /^late\n.*exit code: 3\]$/s);
  });

  await t.test("a terminal takes job_input, which shares what has been read with the host's job_output", async () => {
    const session = await host.session();
    const command = `read -p 'First? ' a; (sleep 0.3; echo aside) & read -p 'Second? ' b; echo "got $a $b"`;
    const first = await session.bash(command, { terminal: true });
    const job_id = first.match(/win-bash-\w+/)[0];
    assert.match(first, /^First\?/);
    assert.doesNotMatch(await session.call("job_output", { job_id }), /First/);
    const second = await session.call("job_input", { job_id, text: "one", keys: ["enter"] });
    assert.match(second, /Second\?.*waiting for job_input/s);
    if (!second.includes("aside")) await outputUntil(session, job_id, /aside/);
    const last = await session.call("job_input", { job_id, text: "two", keys: ["enter"] });
    assert.match(last, /got one two/);
    assert.doesNotMatch(last, /aside/);
    assert.doesNotMatch(await session.call("job_output", { job_id, wait: true }), /got/);
  });

  await t.test("a job that the host refuses never starts", async () => {
    const session = await host.session();
    for (let count = 0; count < 10; count++) await session.execute("win_bash", { command: "sleep 602", ...BACKGROUND });
    assert.match(await session.bash("touch eleventh", BACKGROUND), /^Error: BACKGROUND_UNAVAILABLE.*limit/s);
    await session.dispose();
    await until(() => !isRunning(deployment, "sleep 602"));
    assert.equal(existsSync(join(deployment.workspace, "eleventh")), false);
  });

  await t.test("a wait that runs out shows what came meanwhile, each stream in one piece", async () => {
    const session = await host.session();
    const job_id = await startJob(session, "echo a; echo b >&2; sleep 0.3; echo c; echo d >&2; sleep 606");
    const waited = await session.call("job_output", { job_id, wait: true, timeout_ms: 3000 });
    assert.match(waited, /^a\nc\n\[stderr\]\nb\nd\n.*status: running/s);
  });
}

for (const [name, options] of HOSTS) test(`background jobs in the registry of ${name}`, (t) => testJobs(t, options));

test("BACKGROUND_UNAVAILABLE reaches the model", async (t) => {
  const deployment = await deployFor(t);
  const off = (id) => ({ id, disabled: true });
  const cases = {
    "when the config turns jobs off": [false, [shellRow({ enableRunInBackground: false })]],
    "when the host has no job registry": [false, [shellRow(), off("jobs"), off("tool-jobs")]],
    "when the agent has no job tools": [true, [shellRow(), off("tool-jobs")]],
  };
  for (const [name, [advertised, rows]] of Object.entries(cases)) {
    await t.test(name, async () => {
      const { requests, results } = await deployment.task(rows, ["win_bash", { command: "touch ran", ...BACKGROUND }]);
      const { parameters } = requests[0].tools.find((tool) => tool.name === "win_bash");
      assert.equal("run_in_background" in parameters.properties, advertised);
      assert.match(results[0], /^Error: BACKGROUND_UNAVAILABLE/);
      assert.equal(existsSync(join(deployment.workspace, "ran")), false);
    });
  }
});
