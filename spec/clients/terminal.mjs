// Reads a JSON array of cases on stdin, and prints what a real terminal emulator shows for each: its text with the
// wrapped rows joined, and its cursor. A case is {output, columns, rows}, or only {output} for a call's text.
import { readFileSync } from "node:fs";
import headless from "@xterm/headless";

function textOf(buffer) {
  let text = "";
  for (let row = 0; row < buffer.length; row++) {
    const continued = buffer.getLine(row + 1)?.isWrapped && row + 1 < buffer.length;
    text += buffer.getLine(row).translateToString(true) + (continued ? "" : "\n");
  }
  return text;
}

async function show({ output, columns, rows }) {
  const size = columns ? { cols: columns, rows } : { cols: 500, rows: 200, convertEol: true };
  const terminal = new headless.Terminal({ ...size, scrollback: 10000, allowProposedApi: true });
  await new Promise((done) => terminal.write(output, done));
  const { active } = terminal.buffer;
  const shown = { text: textOf(active), row: active.cursorY + 1, column: Math.min(active.cursorX + 1, size.cols) };
  terminal.dispose();
  return shown;
}

const screens = [];
for (const one of JSON.parse(readFileSync(0, "utf8"))) {
  screens.push(await show(one));
}
console.log(JSON.stringify(screens));
