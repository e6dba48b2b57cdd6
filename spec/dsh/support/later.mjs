// Simulates DSH 0.2.3, which cannot be installed. Node imports this before the host, and it rewrites the installed host's
// modules as they load, with each later change that touches the plugin. docs/dsh.md lists those changes.
import assert from "node:assert/strict";
import { registerHooks } from "node:module";

const ROOT = '[Symbol.for("cordis.root")]';

/** By package: pairs of a text that its main module must have, and what replaces it. */
const CHANGES = {
  cordis: [["this.root = self;", `this${ROOT} = self;`]],

  // Listeners get no tools and cannot change them. A section that they leave out stays in force.
  "dsh-system-prompt": [
    [
      /const transformed = await (.*"system-prompt\/assemble"), assembly, .*/,
      `const { tools, ...presentation } = assembly;
       const changed = await $1, presentation, context, () => Promise.resolve(presentation));
       const sections = assembly.sections.map((old) => changed.sections.find(({ name }) => name === old.name) ?? old);
       const transformed = { ...changed, sections, tools };`,
    ],
  ],

  // The creation of an agent waits for its listeners, and fails if one of them does.
  "dsh-agent": [
    [/const returned = callback\(\.\.\.args\);(?=\n.*\n.*agent\/created)/, "$& (agent.created ??= []).push(returned);"],
  ],
  "dsh-agent-loop": [
    [
      "return prepared.publish(source);",
      "const handle = prepared.publish(source); await Promise.all(handle.agent.created ?? []); return handle;",
    ],
  ],

  // A tool's prompt section is shown only to an agent that has the tool.
  "dsh-tool-pwsh": [
    ['text: "Non-zero exits', 'text: ({ scope }) => !ctx.tools.get("pwsh", scope) ? "" : "Non-zero exits'],
  ],

  // A job's owner is an id, its own id is random, and it appends to a buffer that keeps the last 256 KiB.
  "dsh-jobs-local": [
    [
      "start(spec) {",
      `readAt() {}
       start(given) {
         const spec = { ...given, owner: this.selfCtx.get("agents").get(given.owner) };
         if (given.owner && !spec.owner) throw new Error("the owner has no live agent");`,
    ],
    [
      "const hooks = spec.run();",
      `let streams = { stdout: "", stderr: "" };
       const append = (text, { channel }) => (streams[channel] = (streams[channel] + text).slice(-262144));
       const { cancel, done } = spec.run({ append });
       const hooks = { cancel, done, readOutput() {
         const { stdout, stderr } = streams;
         streams = { stdout: "", stderr: "" };
         return stdout + (stderr && "[stderr]\\n" + stderr);
       } };`,
    ],
    ["${spec.kind}-${count}", '${spec.kind}-${crypto.randomUUID().replaceAll("-", "").slice(0, 16)}'],
  ],

  "dsh-sandbox-local": [["\tconfine(argv, policy) {", "\tasync confine(argv, policy) {"]],
  "dsh-subprocess-local": [["\t\tpid,\n", ""]],

  // A session has a working directory that the host can move.
  "dsh-sandbox-policy": [
    [
      'super(ctx, "sandboxPolicy");',
      `super(ctx, "sandboxPolicy");
       const moved = new WeakMap();
       ctx.provide("workingDirectory", {
         ensure: async (agent) => moved.get(agent) ?? agent.session.header.cwd,
         set: async (agent, path) => void moved.set(agent, path),
       });`,
    ],
  ],
};

registerHooks({
  load(url, context, nextLoad) {
    const loaded = nextLoad(url, context);
    const [, name, file] = url.match(/\/@deepseek-ai\/([^/]+)\/lib\/(.*\.js)$/) ?? [];
    if (!name || !loaded.source) return loaded;
    let source = String(loaded.source).replaceAll(/(?<=[cC]tx)\.root\b/g, ROOT);
    for (const [before, after] of (file === "index.js" && CHANGES[name]) || []) {
      const changed = source.replace(before, after);
      assert.ok(changed !== source, `${name} does not have ${before}`);
      source = changed;
    }
    return { ...loaded, source };
  },
});
