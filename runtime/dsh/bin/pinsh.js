#!/usr/bin/env node
// The package's `pinsh` command: runs the engine for this machine, with the same arguments and streams.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { PACKAGED, PLATFORM } from "../lib/packaged.js";

const engine = spawn(PACKAGED, process.argv.slice(2), { stdio: "inherit" });

// On Windows the console tells the engine itself, and kill() would leave it no time to clean up.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => process.platform !== "win32" && engine.kill(signal));
}

engine.on("error", (error) => {
  const why = existsSync(PACKAGED) ? error.message : `this package has no engine for ${PLATFORM}`;
  console.error(`pinsh: cannot start ${PACKAGED}: ${why}`);
  process.exit(1);
});

engine.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
