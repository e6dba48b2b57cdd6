// Commands with far too much output, each with the lines that an agent needs from it.
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);

export const OUTPUTS = [
  {
    name: "`g++` with 301 errors",
    command: "g++ -fsyntax-only errors.cpp",
    matters: [/error: .*first_cause/, /error: .*missing_300/],
  },
  {
    name: "a match, a 300 KB line, a match",
    command: "grep -n needle bundle.js",
    matters: [/1:needle one/, /3:needle three/],
  },
  { name: "2 MB of JSON on one line", command: "cat data.json", matters: [/"first"/, /"last"/] },
  { name: "`cat /bin/ls`", command: "cat ls", matters: [], under: 400 },
  {
    name: "one warning 3,000 times between two lines",
    command: "cat build.log",
    matters: [/build begun/, /warning: this/, /build ended/],
    under: 600,
  },
  { name: "`seq 100000`, with one `error: x` in the middle", command: "cat count.log", matters: [/error: x/] },
];

/** Writes the files that the commands read. */
export function prepare(folder) {
  const write = (name, lines) => writeFileSync(join(folder, name), `${lines.flat().join("\n")}\n`);
  write("errors.cpp", ["first_cause value;", numbers(300).map((n) => `int f${n}() { return missing_${n}; }`)]);
  write("bundle.js", ["needle one", `needle ${"var a=b(c);".repeat(27300)}`, "needle three"]);
  const items = numbers(70000).map((id) => ({ id, name: `item ${id}` }));
  write("data.json", [JSON.stringify({ first: true, items, last: true })]);
  copyFileSync("/bin/ls", join(folder, "ls")); // opencode's own shell may not read outside the project.
  write("build.log", ["build begun", Array(3000).fill("warning: this call is deprecated, sorry"), "build ended"]);
  write("count.log", [numbers(100000).toSpliced(50000, 0, "error: x")]);
}
