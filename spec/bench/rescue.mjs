// What the rescue adds to the `rm` of one uncommitted file in a repository of 100,000.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, env, pinsh, scratch } from "./client.mjs";
import { ms, race, row, time } from "./table.mjs";

const repository = join(scratch, "repository");
for (let folder = 0; folder < 1000; folder++) {
  const path = join(repository, `package${folder % 25}`, `module${folder}`);
  mkdirSync(path, { recursive: true });
  for (let file = 0; file < 100; file++) writeFileSync(join(path, `file${file}.js`), "");
}
for (const command of ["init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm first"]) {
  execFileSync("git", command.split(" "), { cwd: repository, env });
}

async function remover(rescue) {
  const engine = connect(pinsh, ["serve"]);
  await engine.request("initialize", { protocol: 1, config: { shell: { rescue } } });
  const file = "package1/module1/file1.js";
  async function measure() {
    writeFileSync(join(repository, file), "an edit");
    const call = { tool: "win_bash", arguments: { command: `rm ${file}` }, cwd: repository };
    let text;
    const elapsed = await time(async () => ({ text } = await engine.request("call", call)));
    if (text.includes("A copy is in") !== rescue) throw new Error(text);
    return elapsed;
  }
  return { measure, close: engine.close };
}

const removers = [await remover(false), await remover(true)];
const [plain, rescued] = await race(
  21,
  removers.map((each) => each.measure),
);
const result = `${ms(rescued - plain)} more (${ms(plain)}, ${ms(rescued)})`;
row("`rm` of one file in a repository of 100,000, with the rescue", result, "50 ms more", rescued - plain <= 50);
await Promise.all(removers.map((each) => each.close()));
