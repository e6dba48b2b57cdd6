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
// A client ignores keys for a moment after a prompt appears.
const ANSWER_AGAIN_MS = 2000;

const readOf = (names, script) => Object.fromEntries(names.map((name, index) => [name, script.results[index]]));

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
    settings: () => readFileSync(file, "utf8"),
    setup: (...args) => run(process.env.PINSH, ["setup", name, "--yes", "--config", config, ...args]),
    /** Runs the client while the model makes these named calls. Gives what the model read of each, and its request. */
    async converse(calls, mode) {
      const script = model.script(Object.values(calls));
      const said = await run(name, client.args(script.message, mode));
      const names = Object.keys(calls);
      if (script.results.length < names.length) throw new Error(`${name} stopped after ${script.made} calls:\n${said}`);
      return { read: readOf(names, script), request: script.request };
    },
    /**
     * The same on a terminal, with no option given to the client. The user answers its known prompts, with `choices`
     * for those about the named calls. `asked` has the screen at each call that they were asked about.
     */
    async sitAt(calls, choices = {}) {
      const script = model.script(Object.values(calls));
      const names = Object.keys(calls);
      const argv = [name, ...client.interactive(script.message)];
      const terminal = await openTerminal(argv, { env, cwd: work, socket: join(scratch, "tmux") });
      const asked = {};
      const answeredAt = new Map();
      try {
        await terminal.until(async (screen) => {
          const current = names[script.made - 1];
          if (!current && client.takesMessage && screen.includes(script.message)) await terminal.choose();
          else if (!current && client.takesMessage?.(screen, home)) await terminal.type(script.message);
          for (const [kind, { shows, choose }] of Object.entries(client.prompts)) {
            const key = `${kind} ${current}`;
            const isDue = !(Date.now() - answeredAt.get(key) < ANSWER_AGAIN_MS);
            // An answered prompt may stay on the screen, so those before the first call count only until then.
            if (!isDue || (kind === "trust") !== (current === undefined) || !shows.test(screen)) continue;
            if (kind === "call") asked[current] = screen;
            const isAnswered = await terminal.choose((kind === "call" && choices[current]) || choose);
            if (isAnswered) answeredAt.set(key, Date.now());
          }
          return script.results.length === names.length;
        });
      } finally {
        await terminal.close();
      }
      return { read: readOf(names, script), asked, firstRequest: script.firstRequest };
    },
  };
}
