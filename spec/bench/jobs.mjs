// Long and interactive work: a REPL's exchange, a hand-over, and a server that is awaited.
import { setTimeout as sleep } from "node:timers/promises";
import { serve } from "./client.mjs";
import { ms, race, row, time } from "./table.mjs";

const engine = serve();
const call = async (tool, args) => (await engine.request("call", { tool, arguments: args })).value;
await engine.bash("true");

for (const [name, command] of Object.entries({ Python: "python3 -q", Node: "node" })) {
  const { jobId: job_id } = await call("win_bash", { command, terminal: true });
  async function exchange() {
    await sleep(30);
    let answer;
    const elapsed = await time(
      async () => (answer = await call("job_input", { job_id, text: "6*7", keys: ["enter"] })),
    );
    if (!answer.stdout.includes("42") || !answer.waitingForInput) throw new Error(JSON.stringify(answer));
    return elapsed;
  }
  const [median] = await race(51, [exchange]);
  row(`An exchange with ${name}'s REPL, p50`, ms(median), "20 ms", median <= 20);
  await call("job_kill", { job_id });
}

// Each is timed until the session has answered its next call, as a hand-over leaves it a shell to restore.
const untilNextAnswer = (args) => async () => {
  let job_id;
  const elapsed = await time(async () => {
    job_id = (await call("win_bash", { command: "sleep 99", ...args })).jobId;
    await engine.bash("true");
  });
  await call("job_kill", { job_id });
  return elapsed;
};
const [handOver, start] = await race(51, [
  untilNextAnswer({ yieldMs: 0 }),
  untilNextAnswer({ run_in_background: true }),
]);
const ratio = handOver / start;
const compared = `${ms(handOver)}, ${ratio.toFixed(1)} times starting a job (${ms(start)})`;
row("A hand-over and the next call", compared, "2 times", ratio <= 2);

async function lateness() {
  const server = `node -e 'http.createServer().listen(0, "127.0.0.1", () => console.log(Date.now(), "ready"))'`;
  const { stdout, jobId: job_id } = await call("win_bash", { command: server, until: "ready" });
  const late = Date.now() - Number(stdout.match(/\d{13}/)[0]);
  await call("job_kill", { job_id });
  return late;
}
const [late] = await race(11, [lateness]);
row("From a server's ready line to the answer of `until`, which waits 250 ms", `${late} ms`, "300 ms", late <= 300);

await engine.close();
