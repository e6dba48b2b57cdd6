// A host that exits without unloading its rows, as on a second Ctrl-C, sends its children SIGKILL. The engine's
// processes would end with it, but unasked and with their temp files left. So on Linux the engine gets its turn first.
import { readFileSync } from "node:fs";

/** @import { Subprocess } from "./host.js" */

const LONGEST_WAIT_MS = 2000;

/**
 * Node reaps no child while it is exiting, so one that has ended is a zombie.
 * @param {number} pid
 */
function hasEnded(pid) {
  try {
    return readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z ");
  } catch {
    return true;
  }
}

/**
 * @param {Subprocess} engine
 * @param {number} pid as the engine reports it, since later hosts do not
 */
export function endBeforeAbruptExit(engine, pid) {
  const end = () => {
    engine.terminate();
    const never = new Int32Array(new SharedArrayBuffer(4));
    const deadline = Date.now() + LONGEST_WAIT_MS;
    while (!hasEnded(pid) && Date.now() < deadline) Atomics.wait(never, 0, 0, 5);
  };
  const forget = () => void process.off("exit", end);
  process.prependListener("exit", end);
  engine.done.then(forget, forget);
}
