import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "./run.mjs";
import { RUNS } from "./runs.mjs";

for (const each of RUNS) {
  test(`the model reads all that it needs of ${each.name}`, async () => {
    const { text, exitCode, missing } = await run(each);
    assert.notEqual(exitCode, 0, text);
    assert.deepEqual(missing, [], `${missing.join(", ")} not in:\n${text}`);
  });
}
