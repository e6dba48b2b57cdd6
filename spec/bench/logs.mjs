// How much of a real build's failure the model reads, against a plain `tail` of the same size.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch, serve } from "./client.mjs";
import { bare, failedSteps, visible } from "./logchunks.mjs";
import { row } from "./table.mjs";

const BUDGET = 24000;
const folder = process.argv[3];
const half = Number(process.env.PINSH_BENCH_HALF ?? 0); // the shipped words were chosen with half 0 in view

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const shareIn = (text, keys) => mean(keys.map((key) => Number(text.includes(key))));

const engine = serve();
const scores = [];
writeFileSync(join(scratch, "build"), "cat log; exit 1");
for (const { lines, labelled } of failedSteps(folder, half)) {
  const plain = Buffer.from(lines.map(visible).join("\n"));
  const keys = [...new Set(labelled.map((line) => bare(visible(line)).slice(0, 200)))].filter(
    (key) => (key.match(/[\p{L}\p{N}_]/gu) ?? []).length >= 8,
  );
  if (keys.length > 0 && plain.length > BUDGET) {
    writeFileSync(join(scratch, "log"), lines.join("\n"));
    const { text } = await engine.request("call", { tool: "win_bash", arguments: { command: "sh build" } });
    const bytes = Buffer.byteLength(text);
    scores.push({
      bytes,
      ours: shareIn(bare(text), keys),
      tail: shareIn(bare(plain.subarray(-bytes).toString()), keys),
    });
  }
}
await engine.close();

const [bytes, ours, tail] = ["bytes", "ours", "tail"].map((name) => mean(scores.map((score) => score[name])));
const any = (name) => mean(scores.map((score) => Number(score[name] > 0)));
const against = (one, other) => `${one.toFixed(2)}; a tail of the same size, ${other.toFixed(2)}`;
row(`Labelled lines shown, in ${scores.length} long logs`, against(ours, tail), "0.82", ours >= Math.max(0.82, tail));
row("Logs with any labelled line shown", against(any("ours"), any("tail")), "0.95", any("ours") >= 0.95);
row("Bytes shown of such a log", bytes.toFixed(0), "at most 11,300", bytes <= 11300);
