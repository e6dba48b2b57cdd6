// A `true` call and the first result over MCP, beside the npm servers, a fresh bash and the floor.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, env, pinsh } from "./client.mjs";
import { ms, race, row, time } from "./table.mjs";

const ROUNDS = 10;
const STARTS = 21;
const CALLS_A_ROUND = 50;
const ROUND_MS = 1000;
const GAP_MS = 3;

const peer = (name, tool, more) => ({
  name,
  program: `${process.env.PINSH_BENCH_PEERS}/node_modules/.bin/${name}`,
  tool,
  more,
});
const SERVERS = [
  { name: "pinsh", program: pinsh, args: ["mcp"], tool: "win_bash" },
  peer("mcp-server-commands", "run_command"),
  peer("bash-command-mcp", "run"),
  peer("desktop-commander", "start_process", { timeout_ms: 5000 }),
];

/** Starts a server, and waits for its first result. */
async function open({ program, args, tool, more }) {
  const server = connect(program, args);
  const clientInfo = { name: "bench", version: "1" };
  await server.request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  server.post({ method: "notifications/initialized" });
  server.call = (command) => server.request("tools/call", { name: tool, arguments: { command, ...more } });
  const first = JSON.stringify(await server.call("echo $((6 * 7))x"));
  if (!first.includes("42x")) throw new Error(`${program} answered ${first}`);
  return server;
}

const repeated = (action, gap) => async () => {
  const times = [];
  const deadline = performance.now() + ROUND_MS;
  while (times.length < CALLS_A_ROUND && performance.now() < deadline) {
    if (gap) await sleep(gap);
    times.push(await time(action));
  }
  return times;
};
const calls = (server, gap) => repeated(() => server.call("true"), gap);

// No server with a bash behind it can do with less than a `ping` and one line through that bash.
const bare = spawn("/bin/bash", ["--norc", "-s"], { env, stdio: ["pipe", "pipe", "ignore"] });
const lineThroughBash = () => bare.stdin.write("true; echo\n") && once(bare.stdout, "data");

// Timed by bash, since Node takes longer to spawn and would flatter us.
function spawns() {
  const one = `sleep ${GAP_MS / 1000}; t=\${EPOCHREALTIME/.}; /bin/bash -c true; echo $((\${EPOCHREALTIME/.} - t))`;
  const printed = execFileSync("/bin/bash", ["-c", `for _ in {1..${CALLS_A_ROUND}}; do ${one}; done`], { env });
  return String(printed)
    .match(/\d+/g)
    .map((microseconds) => microseconds / 1000);
}

function againstPeers(measure, [ours, ...theirs], factor) {
  const lead = Math.min(...theirs) / ours;
  const listed = theirs.map((time, index) => `${SERVERS[index + 1].name} ${ms(time)}`).join(", ");
  row(measure, `${ms(ours)}, ${lead.toFixed(1)} times faster (${listed})`, `${factor} times faster`, lead >= factor);
}

const servers = [];
for (const server of SERVERS) servers.push(await open(server));
const spaced = servers.map((server) => calls(server, GAP_MS));
const floors = [() => servers[0].request("ping"), lineThroughBash].map((action) => repeated(action, GAP_MS));
const [fresh, ping, line, backToBack, ...times] = await race(ROUNDS, [
  spawns,
  ...floors,
  calls(servers[0], 0),
  ...spaced,
]);
for (const server of servers) await server.close();
bare.stdin.end();

const share = times[0] / (ping + line);
const result = `${ms(times[0])}, ${share.toFixed(1)} times the floor (a \`ping\` ${ms(ping)}, a line through bash ${ms(line)})`;
row(`\`true\` over MCP, p50, ${GAP_MS} ms between calls`, result, "2 times", share <= 2);
row("The same, against spawning `bash -c true`", `${(times[0] / fresh).toFixed(2)} of its ${ms(fresh)}`);
againstPeers("The same, against the fastest npm peer", times, 4);
row("The same, back to back", ms(backToBack));

const starts = SERVERS.map((each) => async () => {
  let server;
  const elapsed = await time(async () => (server = await open(each)));
  await server.close();
  return elapsed;
});
againstPeers("Start to first result, payload verified", await race(STARTS, starts), 8);
