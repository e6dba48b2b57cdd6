// What a Windows user does with the packages that have no payload. Prints what they saw.
// node first_hour.mjs FOLDER PINSH TARBALL, where FOLDER holds Git/ and work/
import { execFileSync, execSync } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const [folder, pinsh, tarball] = process.argv.slice(2);
const options = { cwd: join(folder, "work"), encoding: "utf8", stdio: "pipe" };
const seen = {};

process.env.PATH += ";" + join(folder, "Git/cmd");
seen.pinned = execFileSync(pinsh, ["payload", "pin"], options);
const client = fileURLToPath(new URL("../clients/mcp.mjs", import.meta.url));
seen.session = JSON.parse(execFileSync(process.execPath, [client, "v1", pinsh], options));

const prefix = "C:\\npm";
process.env.PATH += ";" + prefix;
execSync(`npm install --global --offline --no-audit --prefix ${prefix} "${tarball}"`, options);
rmSync(join(process.env.LOCALAPPDATA, "pinsh"), { recursive: true }); // so that setup must pin
process.env.CODEX_HOME = "C:\\codex";
seen.setup = execSync("pinsh setup codex --yes", options);
seen.codex = readFileSync("C:/codex/config.toml", "utf8");
rmSync(join(folder, "Git"), { recursive: true });
seen.started = execSync(`pinsh exec -c "start //b //wait cmd //c echo started"`, options);
writeFileSync(join(options.cwd, "file"), "a b\n");
seen.throughNpm = execSync(`pinsh exec -c "awk -i inplace '{ print $2 }' file; cat file"`, options);

const arm = "data:text/javascript,Object.defineProperty(process,'arch',{value:'arm64'})";
const command = join(prefix, "node_modules/dsh-pinsh/bin/pinsh.js");
seen.onArm = execFileSync(process.execPath, ["--import", arm, command, "--version"], options);

console.log(JSON.stringify(seen));
