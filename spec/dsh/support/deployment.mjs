// A private DSH installation with the plugin added, as a user would add it.
import { execFile } from "node:child_process";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { startModel } from "./model.mjs";

const { PATH, PINSH_DSH_HOST, PINSH_DSH_PLUGIN } = process.env;
if (!PINSH_DSH_HOST || !PINSH_DSH_PLUGIN) throw new Error("the real host is not set up: run ./dev test dsh");

export const DSH = join(PINSH_DSH_HOST, "node_modules/@deepseek-ai/dsh/lib/bin.js");
const WEB_ON_LOOPBACK = ["--no-open", "--host", "127.0.0.1", "--port", "0"];
export const run = promisify(execFile);

/** The rows of a Windows deployment: PowerShell in place of bash. */
export const POWERSHELL = [
  { id: "bash-sandbox", disabled: true },
  { id: "tool-bash", disabled: true },
  { id: "pwsh-sandbox", disabled: false, config: { pwshPath: "pwsh" } },
  { id: "tool-pwsh", disabled: false },
];

/** The patch that enables the shell's row, without the preset gate unless `config` asks for it. */
export const shellRow = (config) => ({
  id: "dsh-win-bash",
  disabled: false,
  config: { syncWithLiangShen: false, ...config },
});

export async function deploy({ plugin = PINSH_DSH_PLUGIN, profile = "headless", env, later = false } = {}) {
  // Not under /tmp, which the host's sandbox leaves writable or hides.
  const root = await mkdtemp("/var/tmp/pinsh-dsh-");
  const folders = Object.fromEntries(["home", "state", "temp", "workspace"].map((name) => [name, join(root, name)]));
  for (const folder of Object.values(folders)) await mkdir(folder);
  const model = await startModel();

  const deployment = {
    ...folders,
    root,
    model,
    /** Node's own arguments for the host. */
    execArgv: later ? ["--import", new URL("later.mjs", import.meta.url).href] : [],
    installed: join(folders.state, "profiles", profile, "node_modules/dsh-pinsh"),
    options: {
      cwd: folders.workspace,
      env: {
        PATH,
        PINSH_DSH_HOST,
        HOME: folders.home,
        TMPDIR: folders.temp,
        LANG: "C.UTF-8",
        DSH_HOME: folders.state,
        DSH_PERMISSION_MODE: "danger-full-access",
        DSH_TELEMETRY_DISABLED: "1",
        DEEPSEEK_BASE_URL: model.url,
        DEEPSEEK_API_KEY: "scripted",
        GIT_CONFIG_NOSYSTEM: "1",
        POWERSHELL_TELEMETRY_OPTOUT: "1",
        POWERSHELL_UPDATECHECK: "Off",
        npm_config_update_notifier: "false",
        ...env,
      },
    },
    dsh: (...args) =>
      run(process.execPath, [...deployment.execArgv, DSH, ...args], { ...deployment.options, timeout: 120000 }),

    /** The host's arguments for a run with these patch rows. */
    async arguments(rows) {
      const patch = join(root, "patch.json");
      const always = [
        { id: "session-title-llm", disabled: true },
        { id: "dsh-env-doctor", config: { offline: true } },
      ];
      await writeFile(patch, JSON.stringify([...always, ...rows]));
      return ["--profile", profile, "--patch", patch, ...(profile === "web" ? WEB_ON_LOOPBACK : [])];
    },

    /** Runs one task with the host's own one-shot runner, and gives what the model saw. */
    async task(rows, ...calls) {
      const turn = model.script(calls);
      await deployment.dsh(...(await deployment.arguments(rows)), turn.message);
      return turn;
    },

    async remove() {
      model.close();
      await rm(root, { recursive: true, force: true });
    },
  };
  await deployment.dsh("plugin", "--profile", profile, "add", "--offline", plugin);
  return deployment;
}
