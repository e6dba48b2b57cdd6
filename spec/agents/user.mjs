// A user with one client installed and configured, in a scratch home.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { networkInterfaces, tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { CLIENTS } from "./clients.mjs";
import { startModel } from "./model.mjs";
import { openTerminal } from "./terminal.mjs";

// The clients hold cloud libraries, and would call out.
if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("loopback must be the only network");

const TIME_LIMIT_MS = 600000;

export async function newUser(name) {
  const client = CLIENTS[name];
  const model = await startModel();
  const scratch = mkdtempSync(join(tmpdir(), "pinsh-agent-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const [home, work, temp, bin] = ["home", "work", "temp", "bin"].map((folder) => join(scratch, folder));
  const file = join(home, client.file);
  for (const folder of [dirname(file), work, temp, bin]) mkdirSync(folder, { recursive: true });
  writeFileSync(file, client.settings(model.url));
  symlinkSync(join(process.env.PINSH_AGENTS, client.program), join(bin, name));
  const config = join(home, "pinsh config.json");
  writeFileSync(config, JSON.stringify({ doctor: { offline: true } }));
  const env = {
    HOME: home,
    TMPDIR: temp,
    PATH: `${bin}:${process.env.PATH}`,
    LANG: "C.UTF-8",
    METADATA_SERVER_DETECTION: "none",
    AWS_EC2_METADATA_DISABLED: "true",
    ...client.env(model.url),
  };

  async function run(program, args) {
    const child = spawn(program, args, { env, cwd: work, stdio: ["ignore", "pipe", "pipe"], timeout: TIME_LIMIT_MS });
    const [[code], stdout, stderr] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
    if (code !== 0) throw new Error(`${program} ${args.join(" ")} ended with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  return {
    client,
    model,
    home,
    work,
    env,
    run,
    /** Starts the client on a terminal. */
    open: (...args) => openTerminal([name, ...args], { env, cwd: work, socket: join(scratch, "tmux") }),
    settings: () => readFileSync(file, "utf8"),
    setup: (...args) => run(process.env.PINSH, ["setup", name, "--yes", "--config", config, ...args]),
    /** Runs the client while the model makes these named calls. Gives what the model read of each, and its request. */
    async converse(calls, mode) {
      const script = model.script(Object.values(calls));
      const said = await run(name, client.args(script.message, mode));
      const names = Object.keys(calls);
      if (script.results.length < names.length) throw new Error(`${name} stopped after ${script.made} calls:\n${said}`);
      const read = Object.fromEntries(names.map((each, index) => [each, script.results[index]]));
      return { read, request: script.request };
    },
  };
}
