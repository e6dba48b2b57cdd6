// What the model reads of the same commands, through pinsh and through each client's own shell.
import { CLIENTS } from "../agents/clients.mjs";
import { OUTPUTS, prepare } from "../agents/outputs.mjs";
import { newUser } from "../agents/user.mjs";
import { row } from "./table.mjs";

const LINES = OUTPUTS.flatMap(({ matters }) => matters).length;

const count = (number) => number.toLocaleString("en");

async function measure(user, call) {
  const { read } = await user.converse(Object.fromEntries(OUTPUTS.map(({ name, command }) => [name, call(command)])));
  const sizes = OUTPUTS.map(({ name }) => Buffer.byteLength(read[name]));
  const shown = OUTPUTS.flatMap(({ name, matters }) => matters.filter((line) => line.test(read[name]))).length;
  return { sizes, total: sizes.reduce((sum, size) => sum + size), shown };
}

const results = {};
for (const [name, client] of Object.entries(CLIENTS)) {
  const user = await newUser(name);
  prepare(user.work);
  await user.setup();
  const own = await measure(user, client.ownShell);
  const ours = await measure(user, (command) => client.pinsh("win_bash", { command }));
  results[name] = { own, ours };

  const share = ours.total / own.total;
  const bytes = `${count(ours.total)} bytes, ${share.toFixed(2)} of its own shell's ${count(own.total)}`;
  const lines = `${ours.shown} of the ${LINES} lines that matter, against ${own.shown}`;
  row(`Six long outputs in ${name}`, `${bytes}; ${lines}`, "every line", ours.shown === LINES);
}

for (const [index, { name }] of OUTPUTS.entries()) {
  const pairs = Object.entries(results).map(
    ([client, { own, ours }]) => `${client} ${count(ours.sizes[index])} / ${count(own.sizes[index])}`,
  );
  row(`Bytes, pinsh / own shell: ${name}`, pairs.join(", "));
}
