// A quiet session's calls beside a busy one in the same engine, against the same calls alone.
import { writeFileSync } from "node:fs";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scratch, serve } from "./client.mjs";
import { median, ms, row, time } from "./table.mjs";

const ROUNDS = 5;
const CALLS = 100;
const PROMPT_MS = 20;

const engine = serve();

async function quietCalls() {
  const times = [];
  for (let call = 0; call < CALLS; call++) {
    await sleep(3);
    times.push(await time(() => engine.bash("true", "quiet")));
  }
  return times;
}

/** Times the quiet session alone and while `busy` is run again and again, in alternating rounds. */
async function beside(neighbour, busy) {
  const alone = [];
  const crowded = [];
  for (let round = 0; round < ROUNDS; round++) {
    alone.push(...(await quietCalls()));
    let going = true;
    const running = (async () => {
      while (going) await busy();
    })();
    crowded.push(...(await quietCalls()));
    going = false;
    await running;
  }
  const ratio = median(crowded) / median(alone);
  const p99 = [...crowded].sort((a, b) => a - b)[Math.floor(0.99 * crowded.length)];
  row(
    `A quiet session beside ${neighbour}`,
    `p50 ${ms(median(crowded))}, ${ratio.toFixed(1)} times its own (${ms(median(alone))}); p99 ${ms(p99)}`,
    `2 times; p99 within ${PROMPT_MS} ms`,
    ratio <= 2 && p99 <= PROMPT_MS,
  );
}

await engine.bash("true", "quiet");

const noise = join(scratch, "noise");
writeFileSync(noise, randomBytes(200e3));
await beside("200 KB binary results", () => engine.bash(`cat ${noise}`, "busy"));

await engine.bash("big=$(seq 1400000)", "busy");
await beside("a 10 MB restore", () => engine.bash("exit 0", "busy"));

await engine.close();
