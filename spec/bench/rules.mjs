// What the shipped rules cost an ordinary call and the start, against the same program with no rule files.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { connect, env, pinsh, scratch } from "./client.mjs";
import { ms, race, row, time } from "./table.mjs";

const share = join(dirname(pinsh), "../share/pinsh");

function install(name, hasRules) {
  const root = join(scratch, name);
  cpSync(pinsh, join(root, "bin/pinsh"));
  mkdirSync(join(root, "share/pinsh/checks/shell"), { recursive: true });
  const parts = hasRules ? ["payload", "checks/shell"] : ["payload"];
  for (const part of parts) cpSync(join(share, part), join(root, "share/pinsh", part), { recursive: true });
  return join(root, "bin/pinsh");
}

const programs = [install("on", true), install("no", false)];
const callTrue = (engine) => engine.request("call", { tool: "win_bash", arguments: { command: "true" } });

function compare(what, [on, off]) {
  const more = 100 * (on / off - 1);
  row(
    `${what}, with the rules and without`,
    `${ms(on)}, ${ms(off)}: ${more.toFixed(1)}% more`,
    "at most 5%",
    more <= 5,
  );
}

const starts = programs.map((program) => () => time(() => execFileSync(program, ["exec", "-c", "true"], { env })));
compare("Start and first call", await race(101, starts));

const engines = programs.map((program) => connect(program, ["serve"]));
const calls = engines.map((engine) => () => time(() => callTrue(engine)));
compare("`true`", await race(3001, calls));
await Promise.all(engines.map((engine) => engine.close()));
