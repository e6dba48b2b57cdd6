// What the model reads of real compilers, test runners and linters.
import { run } from "../toolchains/run.mjs";
import { RUNS } from "../toolchains/runs.mjs";
import { row } from "./table.mjs";

const RELEASE_BYTES = 299771; // what version 0.1.0 shows of the same runs

const totals = { needed: 0, missing: 0, shown: 0, written: 0 };
for (const each of RUNS) {
  const { text, output, missing } = await run(each);
  totals.needed += each.needs.length;
  totals.missing += missing.length;
  totals.shown += Buffer.byteLength(text);
  totals.written += Buffer.byteLength(output);
}
const { needed, missing, shown, written } = totals;
row(
  `Needed facts shown, in ${RUNS.length} runs of real tools`,
  `${needed - missing} of ${needed}`,
  "all",
  missing === 0,
);
const result = `${shown} of ${written}, ${(shown / RELEASE_BYTES).toFixed(2)} of what 0.1.0 shows`;
row("Bytes shown of those runs", result, "at most 0.75", shown <= 0.75 * RELEASE_BYTES);
