// Throughput against a bare pipe reader, and the engine's memory.
import { execFileSync } from "node:child_process";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { env, scratch, serve } from "./client.mjs";
import { ms, race, row, time } from "./table.mjs";

const BYTES = 200e6;
const ERROR = "src/parser.c:12:3: error: the line that matters";
const logLine = (_, step) => `[${step}/9999] Compiling src/part_${step}.c with the default flags, and -Werror\n`;
const PATTERNS = {
  plain: `${"x".repeat(99)}\n`,
  "full of escapes": `${"\x1b[1;32mok\x1b[0m \x1b[2K\r".repeat(5)}done\n`,
  "a build log": Array.from({ length: 9999 }, logLine).join(""),
  "short lines": Array.from({ length: 99999 }, (_, number) => `${number}\n`).join(""),
  "one line": "x",
  "passing tests": Array.from({ length: 9999 }, (_, n) => `test error::case_${n} ... ok\n`).join(""),
  "all errors": Array.from({ length: 9999 }, (_, n) => `src/part_${n}.c:1: error: one of many\n`).join(""),
};

const source = join(scratch, "source");
const sink = join(scratch, "sink");
const megabytes = (value) => `${value.toFixed(1)} MB`;

for (const [kind, pattern] of Object.entries(PATTERNS)) {
  const output = Buffer.alloc(BYTES, pattern);
  output.write(`\n${ERROR}\n`, BYTES / 2);
  writeFileSync(source, output, { flush: true }); // or writing it back would take a core during the race
  const shows = kind !== "all errors"; // only so many megabytes of failure lines are searched
  const engine = serve();
  await engine.bash("true");
  /** Times an action that gives the name of a file, which must hold all the bytes. */
  const filling = (action) => async () => {
    let file;
    const elapsed = await time(async () => (file = await action()));
    if (statSync(file).size !== BYTES) throw new Error(`${file} is not whole`);
    rmSync(file);
    return elapsed;
  };
  const [ours, floor] = await race(15, [
    filling(async () => {
      const call = { tool: "win_bash", arguments: { command: `cat ${source}; false` } };
      const { text, value } = await engine.request("call", call);
      if (shows && !text.includes(ERROR)) throw new Error(`the text of ${kind} lacks the error`);
      return value.stdoutSpillPath;
    }),
    filling(() => execFileSync("/bin/bash", ["-c", `cat ${source} | cat >${sink}`], { env }) && sink),
  ]);
  await engine.close();
  const result = `${ms(ours)}, ${(ours / floor).toFixed(2)} of piping it through \`cat\` into a file (${ms(floor)})`;
  row(
    `200 MB of output, ${kind}${shows ? ", with its one error shown" : ""}`,
    result,
    "at most 1.3",
    ours / floor <= 1.3,
  );
}

const engine = serve();
await engine.request("list");
await engine.bash("true");
await sleep(1000);
const idle = engine.memory("VmRSS");
row("Engine memory, idle with both tools and a shell", megabytes(idle), "6 MB", idle <= 6);

await engine.bash(`yes ${"x".repeat(99)} | head -c ${2 ** 30}`);
const peak = engine.memory("VmHWM");
row("Engine memory at the peak of 1 GiB of output", megabytes(peak), "16 MB", peak <= 16);

const stdin = "x".repeat(9e6);
await engine.request("call", { tool: "win_bash", arguments: { command: "wc -c", stdin } });
await sleep(1000);
const after = engine.memory("VmRSS");
row("Engine memory, a second after one 9 MB message", megabytes(after), "under 16 MB", after < 16);

const sizes = [];
for (let call = 1; call <= 100000; call++) {
  await engine.bash(`echo ${call}`);
  if (call === 10000 || call === 100000) sizes.push(engine.memory("VmRSS"));
}
row("Engine memory after 10,000 and 100,000 calls", sizes.map(megabytes).join(", "), "flat", sizes[1] - sizes[0] < 0.5);
await engine.close();
