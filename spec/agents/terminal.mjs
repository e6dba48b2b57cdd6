// A program on a terminal, as a user sees it and types to it. A tmux server of its own is the terminal.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const PATIENCE_MS = 180000;
const LOOK_EVERY_MS = 300;
const SELECTED = /^[ │]*[›❯●] (?:\d\. )?(.*)/gm;

function isRunning(pid) {
  try {
    return !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

export async function openTerminal(argv, { env, cwd, socket }) {
  const tmux = async (...args) =>
    (await promisify(execFile)("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], { env, cwd })).stdout;
  const stay = ["set-option", "-g", "remain-on-exit", "on"]; // so that a failure shows the program's last words
  await tmux(...stay, ";", "new-session", "-d", "-x", "120", "-y", "50", "env", ...argv);
  const screen = () => tmux("capture-pane", "-p");

  return {
    type: (text) => tmux("send-keys", "-l", text),
    /** Takes one step towards the menu's entry that starts with this text, and tells whether it pressed Enter on it. */
    async choose(entry) {
      const selected = [...(await screen()).matchAll(SELECTED)].at(-1)?.[1];
      const isThere = entry === undefined || selected?.startsWith(entry);
      await tmux("send-keys", isThere ? "Enter" : "Down");
      return isThere;
    },
    /** Waits until a function of the screen gives something. */
    async until(holds) {
      for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(LOOK_EVERY_MS)) {
        const shown = await screen();
        if (await holds(shown)) return;
        if (Date.now() > deadline || shown.includes("Pane is dead")) throw new Error(`it stopped here:\n${shown}`);
      }
    },
    /** Ends the program, which has to be gone before its folders can be removed. */
    async close() {
      const pid = (await tmux("display-message", "-p", "#{pane_pid}")).trim();
      await tmux("kill-server");
      while (isRunning(pid)) await sleep(LOOK_EVERY_MS);
    },
  };
}
