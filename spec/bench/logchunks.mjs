// Reads LogChunks in place: Travis CI logs in which Brandt, Panichella, Zaidman and Beller labelled the lines that say
// why the build failed (MSR 2020, doi:10.5281/zenodo.3632351). The folder is a clone of lacinoire/master-thesis on GitHub.
import { execFileSync } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import { gzipSync } from "node:zlib";

const LABELS = "tool/example-sets/BuildFailureReason/";
const ENTITIES = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

const crc32 = (text) => gzipSync(text).subarray(-8).readUInt32LE();
const unescape = (xml) =>
  xml.replace(/&(#x?)?(\w+);/g, (whole, hash, name) =>
    hash ? String.fromCodePoint(parseInt(name, hash === "#x" ? 16 : 10)) : (ENTITIES[name] ?? whole),
  );

/** A text without escapes, which the labels have without their first byte, and without spaces and controls. */
export const bare = (text) => stripVTControlCharacters(text).replace(/\[[0-9;]*[mK]|\(B|[\s\p{Cc}]/gu, "");

/** The last frame of a line, as a terminal leaves it. */
export const visible = (line) => stripVTControlCharacters(line).replace(/\r+$/, "").split("\r").at(-1);

/** The first and the last line of the last place where a log has the label's text. */
function locate(lines, label) {
  const texts = lines.map(bare);
  const start = texts.join("").lastIndexOf(label);
  const inside = [];
  texts.reduce((offset, text, index) => {
    if (start >= 0 && text && offset + text.length > start && offset < start + label.length) inside.push(index);
    return offset + text.length;
  }, 0);
  return inside;
}

/** Each labelled log of one half of the projects, as the `lines` of the step that failed and the `labelled` ones. */
export function* failedSteps(folder, half) {
  const git = (...args) => execFileSync("git", ["-C", folder, ...args], { encoding: "utf8", maxBuffer: 1 << 30 });
  const names = new Set(git("ls-tree", "-rz", "--name-only", "HEAD").split("\0"));
  const projects = [...names].filter((name) => name.startsWith(LABELS) && name.endsWith(".xml"));
  if (projects.length === 0) throw new Error(`${folder} has no ${LABELS}`);
  for (const project of projects.filter((name) => crc32(name) % 2 === half)) {
    const examples = git("show", `HEAD:${project}`).matchAll(
      /<InputPath>(.*?)<\/InputPath>.*?<Output>(.*?)<\/Output>/gs,
    );
    for (const [, path, label] of examples) {
      const lines = names.has(`tool/samples/${path}`) ? git("show", `HEAD:tool/samples/${path}`).split("\n") : [];
      const inside = locate(lines, bare(unescape(label)));
      const middle = inside[inside.length >> 1];
      const before = lines.findLastIndex((line, index) => index <= middle && line.includes("travis_time:start"));
      const next = lines.findIndex((line, index) => index > middle && /travis_time:(start|end)/.test(line));
      const after = next < 0 ? lines.length : next;
      if (before >= 0) {
        const labelled = inside.filter((index) => index > before && index < after).map((index) => lines[index]);
        yield { lines: lines.slice(before + 1, after), labelled };
      }
    }
  }
}
