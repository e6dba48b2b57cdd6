// The doctor's rows of the benchmark: node spec/bench/doctor.mjs PINSH
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { median, row, tenfold } from "./table.mjs";

const RUNS = 7;
const WAIT_MS = 500;
const SHIPPED_CHECKS = 28;
const FOLDERS = 2000;
const FILES_EACH = 50;

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

// Stand-ins that wait and answer, so no connection is made. Only the listing of files is git's own.
const PROGRAMS = {
  git: `case $1 in config) exit 1 ;; *) case $3 in ls-files) exec ${GIT} "$@" ;; *) echo /nowhere ;; esac ;; esac`,
  npm: `echo '{"registry": "https://registry.test/", "proxy": null, "https-proxy": null}'`,
  curl: "",
  node: "echo v22.0.0",
  python: "echo Python 3.12.0",
  python3: "echo Python 3.12.0",
  py: "echo Python 3.12.0",
};

const pinsh = resolve(process.argv[2]);
const root = mkdtempSync(join(tmpdir(), "pinsh-bench-"));

function folder(name, files) {
  mkdirSync(join(root, name));
  for (const [file, content] of files) writeFileSync(join(root, name, file), content, { mode: 0o755 });
  return join(root, name);
}

/** The median milliseconds of `pinsh doctor`. `accept` must hold for its results, or the time would mean nothing. */
function time(args, env, accept, cwd = env.HOME) {
  const samples = Array.from({ length: RUNS }, () => {
    const start = performance.now();
    const output = execFileSync(pinsh, ["doctor", "--json", ...args], { env, cwd, encoding: "utf8" });
    const elapsed = performance.now() - start;
    if (!accept(JSON.parse(output).results)) throw new Error(`unexpected results: ${output}`);
    return elapsed;
  });
  return median(samples);
}

function fullRun(env, where, cwd, slowest = WAIT_MS) {
  const waited = ["C.1", "C.2", "C.3", "C.4", "C.5", "E.1", "E.5", "E.6", "E.8"];
  const accept = (results) => waited.every((id) => results.find((r) => r.id === id).verdict === "ok");
  const ms = time([], env, accept, cwd);
  const result = `${(ms / slowest).toFixed(2)} times its slowest probe (${ms.toFixed(0)} ms, ${slowest.toFixed(0)} ms)`;
  row(`A full doctor run ${where}`, result, "1.2 times", ms <= 1.2 * slowest);
}

function largeWorkspace(env) {
  const top = folder("large", []);
  for (let index = 0; index < FOLDERS; index++) {
    const files = Array.from({ length: FILES_EACH }, (_, file) => [`module-${file}.js`, ""]);
    folder(`large/package-${index}`, index % 100 ? files : [...files, ["build.sh", "true\n"]]);
  }
  fullRun(env, "among 100,000 files", top);
  execFileSync("/bin/sh", ["-c", `${GIT} init -q && ${GIT} add .`], { cwd: top, env });
  const listing = time(["E.8"], env, ([result]) => result.verdict === "ok", top);
  fullRun(env, "in a repository of 100,000 files", top, listing);
}

function tenTimesTheChecks(env) {
  const [few, many] = [SHIPPED_CHECKS, 10 * SHIPPED_CHECKS].map((count) => {
    const ids = Array.from({ length: count }, (_, index) => `E.${100 + index}`);
    const run = (id) => `function(probe) return { verdict = "ok", detail = tostring(probe.exists("${id}")) } end`;
    const files = ids.map((id) => [
      `${id}.lua`,
      `return { id = "${id}", level = "low", title = "t", run = ${run(id)} }`,
    ]);
    const allOk = (results) => results.filter((result) => result.verdict === "ok").length === count;
    return time(["--catalog", folder(`checks-${count}`, files), ...ids], env, allOk);
  });
  tenfold(`checks (${SHIPPED_CHECKS} to ${10 * SHIPPED_CHECKS})`, few, many);
}

try {
  const script = (body) => `#!/bin/sh\n/bin/sleep ${WAIT_MS / 1000}\n${body}\n`;
  const programs = Object.entries(PROGRAMS).map(([name, body]) => [name, script(body)]);
  const env = {
    PATH: folder("bin", programs),
    HOME: folder("home", [[".npmrc", "registry=https://registry.test/\n"]]),
  };
  fullRun(env, `with every program waiting ${WAIT_MS} ms`);
  largeWorkspace(env);
  tenTimesTheChecks(env);
} finally {
  rmSync(root, { recursive: true });
}
