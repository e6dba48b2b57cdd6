// A user's rules for each real client's own shell bind win_bash too. The same commands go to both shells, and the only
// program in them is a stand-in that notes its arguments.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { before, describe, test } from "node:test";
import { newUser } from "./user.mjs";

const toolRules = (pattern) => (denied, asked) => ({
  permissions: { deny: denied.map((verb) => pattern(verb)), ask: asked.map((verb) => pattern(verb)) },
});
const eachRule = (write, deny, ask) => (denied, asked) =>
  [...denied.map((verb) => write(verb, deny)), ...asked.map((verb) => write(verb, ask))].join("\n");

// For each client: its files, and their content for the verbs of the stand-in that are denied and asked about.
const RULES = {
  codex: {
    user: ".codex/rules/mine.rules",
    project: ".codex/rules/ours.rules",
    content: eachRule(
      (verb, decision) => `prefix_rule(pattern = ["standin", "${verb}"], decision = "${decision}")`,
      "forbidden",
      "prompt",
    ),
  },
  claude: {
    user: ".claude/settings.json",
    project: ".claude/settings.json",
    content: toolRules((verb) => `Bash(standin ${verb} *)`),
  },
  gemini: {
    user: ".gemini/policies/mine.toml",
    project: ".gemini/policies/ours.toml",
    ignoresProject: true, // This version has its workspace policies turned off.
    content: eachRule(
      (verb, decision) =>
        `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "standin ${verb}"\ndecision = "${decision}"\npriority = 100`,
      "deny",
      "ask_user",
    ),
  },
  qwen: {
    user: ".qwen/settings.json",
    project: ".qwen/settings.json",
    content: toolRules((verb) => `Bash(standin ${verb})`),
  },
  opencode: {
    user: ".config/opencode/opencode.jsonc",
    project: "opencode.json",
    content: (denied, asked) => ({
      permission: {
        bash: Object.fromEntries([
          ...denied.map((verb) => [`standin ${verb} *`, "deny"]),
          ...asked.map((verb) => [`standin ${verb} *`, "ask"]),
        ]),
      },
    }),
  },
};

const COMMANDS = {
  plain: "standin wipe",
  inList: "true && standin wipe",
  project: "standin publish",
  longerWord: "standin wiped",
  other: "standin list wipe",
};

/** Writes a text, or adds settings to those that a JSON file has. */
function save(file, content) {
  mkdirSync(dirname(file), { recursive: true });
  if (typeof content === "string") return writeFileSync(file, content);
  const old = readFileSync(file, { encoding: "utf8", flag: "a+" }).replace(/^\/\/.*/, "");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(old || "{}"), ...content }));
}

for (const [name, rules] of Object.entries(RULES)) {
  describe(`${name}'s own rules`, () => {
    let read, ran;
    before(async () => {
      const user = await newUser(name);
      const { pinsh, ownShell } = user.client;
      const log = join(user.home, "ran");
      writeFileSync(join(user.env.PATH.split(":")[0], "standin"), `#!/bin/sh\necho "$*" >>'${log}'\n`, { mode: 0o755 });
      writeFileSync(join(user.home, ".profile"), `PATH='${user.env.PATH}'\n`); // for a client's login shell
      await user.setup();
      save(join(user.home, rules.user), rules.content(["wipe"], ["deploy"]));
      save(join(user.work, rules.project), rules.content(["publish"], []));
      if (name === "codex") {
        const config = join(user.home, user.client.file);
        writeFileSync(config, `\n[projects."${user.work}"]\ntrust_level = "trusted"\n`, { flag: "a" });
      }

      // The last word of each command says which call it was.
      const bash = (command) => pinsh("win_bash", { command });
      const calls = Object.entries(COMMANDS).flatMap(([key, command]) => [
        [`own-${key}`, ownShell(`${command} own-${key}`)],
        [key, bash(`${command} ${key}`)],
      ]);
      ({ read } = await user.converse({
        ...Object.fromEntries(calls),
        hidden: bash("verb=wipe; echo $(timeout 5 standin $verb hidden)"),
        asked: bash("standin deploy asked"),
        beforeEdit: bash("standin later beforeEdit"),
        afterEdit() {
          save(join(user.home, rules.user), rules.content(["wipe", "later"], []));
          return bash("standin later afterEdit");
        },
      }));
      ran = new Set(readFileSync(log, "utf8").match(/\S+$/gm));
    });

    test("stop in win_bash what they stop in its own shell, and nothing else", () => {
      const ranOf = (prefix) => Object.keys(COMMANDS).filter((key) => ran.has(prefix + key));
      assert.deepEqual(ranOf("own-"), [...(rules.ignoresProject ? ["project"] : []), "longerWord", "other"]);
      assert.deepEqual(ranOf(""), ["longerWord", "other"]);
    });

    test("tell the model which rule it was, and where that is", () => {
      assert.match(read.plain, /COMMAND_DENIED.*standin.*wipe/s);
      assert.ok(read.plain.includes(rules.user), read.plain);
      assert.ok(read.project.includes(`work/${rules.project}`), read.project);
    });

    test("hold behind a variable, a substitution and timeout", () => {
      assert.match(read.hidden, /COMMAND_DENIED/);
      assert.equal(ran.has("hidden"), false);
    });

    test("deny what they ask about, when nobody is there to answer", () => {
      assert.match(read.asked, /COMMAND_DENIED.*approval/s);
      assert.equal(ran.has("asked"), false);
    });

    test("apply after an edit, without a restart", () => {
      assert.deepEqual([ran.has("beforeEdit"), ran.has("afterEdit")], [true, false]);
    });
  });
}

test("Codex's entry passes variables on, and a forced rm needs approval in win_bash as in its own shell", async () => {
  const user = await newUser("codex");
  const { pinsh, ownShell } = user.client;
  Object.assign(user.env, { JAVA_HOME: "/opt/jdk", SSH_AUTH_SOCK: "/no/agent", NO_PROXY: "127.0.0.1" });
  await user.setup();
  const removesNothing = "rm -f && echo ran-$((6 * 7))";
  const { read } = await user.converse({
    variables: pinsh("win_bash", { command: "echo $JAVA_HOME $SSH_AUTH_SOCK $NO_PROXY" }),
    own: ownShell(removesNothing),
    ours: pinsh("win_bash", { command: removesNothing }),
  });
  assert.match(read.variables, /^\/opt\/jdk \/no\/agent 127.0.0.1$/m);
  assert.match(read.own, /Rejected.*approval/);
  assert.match(read.ours, /COMMAND_DENIED.*rm -f.*approval/s);
});
