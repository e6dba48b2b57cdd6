import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

test("the table of character widths is what Unicode's data gives", () => {
  const generated = execFileSync("lua5.4", ["core/cmake/widths.lua", "/usr/share/unicode"], { encoding: "utf8" });
  assert.equal(readFileSync("core/text/widths.inc", "utf8"), generated);
});
