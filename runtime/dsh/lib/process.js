// Starts the engine through the host, which keeps secrets out of its environment.
import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { homedir, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { PACKAGED, PLATFORM, ROOT } from "./packaged.js";

/** @import { Context, Subprocess } from "./host.js" */

const WINDOWS = process.platform === "win32";
const COLLECT = { maxBytes: 16384 };

/**
 * @param {Context} ctx
 * @param {string[]} argv
 * @param {object} stdio
 */
function spawn(ctx, argv, stdio) {
  const { DSH_HOME, DSH_WIN_BASH_RUNTIME_HOME } = process.env;
  return ctx.subprocess.spawn({
    argv,
    cwd: tmpdir(), // Windows cannot rename a folder that a process stands in.
    stdio: { ...stdio, stderr: COLLECT },
    graceMs: 3000,
    env: { DSH_HOME, DSH_WIN_BASH_RUNTIME_HOME },
  });
}

/**
 * Waits for a process to end.
 * @param {Subprocess} child
 * @returns {Promise<string>} how it ended, on one line
 */
export async function ending(child) {
  try {
    const { exitCode, signal } = await child.done;
    const complaint = child.collected.stderr.readFrom(0).text.trim().replace(/\s+/g, " ");
    return (signal ?? `exit code ${exitCode}`) + (complaint && `: ${complaint}`);
  } catch (error) {
    return String(error);
  }
}

/**
 * Has `program` publish the package's engine.
 * @param {Context} ctx
 * @param {string} program
 * @returns {Promise<{argv: string[], warnings: string[]}>}
 */
async function publish(ctx, program) {
  const publisher = spawn(ctx, [program, "serve", "--publish", ROOT], { stdin: "ignore", stdout: COLLECT });
  const how = await ending(publisher);
  const answer = publisher.collected.stdout.readFrom(0).text;
  if (!answer) throw new Error(`the pinsh engine for ${PLATFORM} did not start (${how})`);
  return JSON.parse(answer);
}

/** On Windows not the temp folder: a program that is written there and started looks like malware. */
function newFileParent() {
  const { DSH_WIN_BASH_RUNTIME_HOME, LOCALAPPDATA } = process.env;
  if (!WINDOWS) return tmpdir();
  return DSH_WIN_BASH_RUNTIME_HOME || join(LOCALAPPDATA || join(homedir(), "AppData/Local"), "pinsh-runtime");
}

/**
 * The packaged file may have lost its executable bit, or have a Low integrity label, which lets it write no cache.
 * A new file with the same bytes has neither fault.
 * @param {Context} ctx
 */
async function publishThroughNewFile(ctx) {
  await mkdir(newFileParent(), { recursive: true });
  const folder = await mkdtemp(join(newFileParent(), "dsh-pinsh-"));
  try {
    const program = join(folder, basename(PACKAGED));
    await writeFile(program, await readFile(PACKAGED), { mode: 0o700 });
    return await publish(ctx, program);
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/**
 * Starts `pinsh serve` from a copy outside the package, so that the package can be updated while it runs.
 * @param {Context} ctx
 * @returns {Promise<Subprocess>}
 */
export async function startEngine(ctx) {
  const { argv, warnings } = await publish(ctx, PACKAGED).catch((error) => {
    // Windows has no executable bit, and a file that antivirus or a policy has blocked is not to be tried elsewhere.
    if (WINDOWS && !error.message.includes("unsafe-integrity")) throw error;
    return publishThroughNewFile(ctx).catch(() => Promise.reject(error));
  });
  for (const warning of warnings) ctx.logger.info("%s", warning);
  return spawn(ctx, argv, { stdin: "pipe", stdout: "pipe" });
}
