// What it costs to keep the output that a filter hides, and to trace the pipelines of a list.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { env, scratch, serve } from "./client.mjs";
import { ms, race, row, time } from "./table.mjs";

const source = join(scratch, "source");
writeFileSync(source, Buffer.alloc(200e6, `${"x".repeat(99)}\n`));
const engine = serve();

/** The times of a command in pinsh and in a plain bash, which times itself. */
function compare(command, rounds) {
  const timed = `t=\${EPOCHREALTIME/.}; { ${command}; } >/dev/null; echo $((\${EPOCHREALTIME/.} - t))`;
  const plain = () => execFileSync("/bin/bash", ["-c", timed], { env }) / 1000;
  return race(rounds, [() => time(() => engine.bash(command)), plain]);
}

const describe = ([ours, plain]) => `${ms(ours)}, ${(ours / plain).toFixed(2)} times plain bash (${ms(plain)})`;

// In brackets, as the output of a lone `cat` is not kept.
const flood = await compare(`(cat ${source}) | tail -1`, 9);
row("`COMMAND \\| tail`, 200 MB", describe(flood), "1.5 times", flood[0] / flood[1] <= 1.5);
row("`seq 300 \\| tail -1`", describe(await compare("seq 300 | tail -1", 101)));
row("`seq 300 \\| tail -1; echo`, which is traced", describe(await compare("seq 300 | tail -1; echo", 101)));
await engine.close();
