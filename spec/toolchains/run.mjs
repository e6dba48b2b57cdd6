// Runs one of the generated projects through `pinsh serve`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";

const has = (text, need) => (typeof need === "string" ? text.includes(need) : need.test(text));

/** Gives the model's `text`, the `output` that it was made from, and the needs that are `missing` from the text. */
export async function run({ command, files, needs }) {
  const home = mkdtempSync(join(tmpdir(), "pinsh-tools-"));
  const cwd = join(home, "shop");
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), content);
  }
  symlinkSync(process.env.PINSH_TOOLCHAINS, join(home, "node_modules"));
  const env = { PATH: `${home}/node_modules/.bin:${process.env.PATH}`, HOME: home, TMPDIR: home };
  const engine = spawn(process.env.PINSH, ["serve"], { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const ended = once(engine, "exit");
  try {
    const params = { tool: "win_bash", arguments: { command, timeoutMs: 300000 } };
    engine.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "call", params })}\n`);
    const [line] = await once(createInterface({ input: engine.stdout }), "line");
    const { text, value } = JSON.parse(line).result;
    const whole = (name) => (value[`${name}SpillPath`] ? readFileSync(value[`${name}SpillPath`], "utf8") : value[name]);
    const output = whole("stdout") + whole("stderr");
    return { text, output, exitCode: value.exitCode, missing: needs.filter((need) => !has(text, need)) };
  } finally {
    engine.stdin.end();
    await ended;
    rmSync(home, { recursive: true });
  }
}
