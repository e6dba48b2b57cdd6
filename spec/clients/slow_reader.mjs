// slow_reader.mjs PINSH serve|mcp COMMAND: runs a command 100 times, sends eight more calls, and only then reads.
import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const [pinsh, front, flood] = process.argv.slice(2);
const FLOODS = 100;
const LATE = 8;

writeFileSync("config.json", JSON.stringify({ shell: { maxStdoutBytes: 400000 } }));
const engine = spawn(pinsh, [front, "--config", "config.json"], { stdio: ["pipe", "pipe", "inherit"] });
let lastId = 0;
function call(command, session) {
  const request =
    front === "mcp"
      ? { method: "tools/call", params: { name: "win_bash", arguments: { command } } }
      : { method: "call", params: { tool: "win_bash", arguments: { command }, session } };
  engine.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++lastId, ...request })}\n`);
}

writeFileSync("ended", "");
for (let index = 0; index < FLOODS; index++) {
  call(flood, `session ${index}`);
  call("printf . >>ended", `session ${index}`); // It runs only once the engine has made the answer before it.
}
while (readFileSync("ended").length < FLOODS) await sleep(20);
for (let index = 1; index <= LATE; index++) call(`echo ${index} >>late`, "session 0");
await sleep(300);
const ranWhileBehind = existsSync("late");

let answers = 0;
for await (const line of createInterface({ input: engine.stdout })) {
  if (JSON.parse(line).result && ++answers === lastId) engine.stdin.end();
}
const order = readFileSync("late", "utf8").trim().replaceAll("\n", " ");
console.log(JSON.stringify({ answers: answers - LATE - FLOODS, ranWhileBehind, order }));
