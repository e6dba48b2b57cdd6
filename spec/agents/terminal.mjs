// A program on a terminal, as a user sees it and types to it. A tmux server of its own is the terminal.
import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const PATIENCE_MS = 180000;
const LOOK_EVERY_MS = 200;

export async function openTerminal(argv, { env, cwd, socket }) {
  const tmux = async (...args) =>
    (await promisify(execFile)("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], { env, cwd })).stdout;
  const stay = ["set-option", "-g", "remain-on-exit", "on"]; // so that a failure shows the program's last words
  await tmux(...stay, ";", "new-session", "-d", "-x", "120", "-y", "50", "env", ...argv);
  const screen = () => tmux("capture-pane", "-p");

  return {
    screen,
    type: (text) => tmux("send-keys", "-l", text),
    /** Presses keys, by tmux's names for them. */
    press: (...keys) => tmux("send-keys", ...keys),
    /** Waits until the screen matches a pattern, or until a function of it gives something. Gives the screen. */
    async until(wanted) {
      const holds = wanted instanceof RegExp ? (shown) => wanted.test(shown) : wanted;
      for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(LOOK_EVERY_MS)) {
        const shown = await screen();
        if (await holds(shown)) return shown;
        if (Date.now() > deadline || shown.includes("Pane is dead")) throw new Error(`never saw ${wanted}:\n${shown}`);
      }
    },
    close: () => tmux("kill-server"),
  };
}
