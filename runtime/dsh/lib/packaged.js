// Where this package keeps the engine for this machine.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const WINDOWS = process.platform === "win32";

/** Windows on ARM runs x64 programs, whatever Node was built for. */
export const PLATFORM = WINDOWS ? "win32-x64" : `${process.platform}-${process.arch}`;
export const ROOT = fileURLToPath(new URL(`../engine/${PLATFORM}`, import.meta.url));
export const PACKAGED = join(ROOT, "bin", WINDOWS ? "pinsh.exe" : "pinsh");
