// A running DSH that a spec steers through driver.mjs.
import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { DSH } from "./deployment.mjs";

const DRIVEN = [
  { id: "headless-runner", disabled: true },
  { id: "headless-startup", disabled: true },
  { insert: [{ id: "driver", name: fileURLToPath(new URL("driver.mjs", import.meta.url)) }] },
];

async function openSession(ask, deployment, mode, preset) {
  const id = await ask("open", deployment.workspace, preset);
  const session = {
    /** One turn in which the model makes these calls. */
    async turn(...calls) {
      const turn = deployment.model.script(calls);
      await ask("say", id, turn.message);
      return turn;
    },
    /** The text that the model gets for one call. */
    call: async (tool, args) => (await session.turn([tool, args])).results[0],
    bash: (command, more) => session.call("win_bash", { command, ...more }),
    /** The names of the tools in the next model request. */
    tools: async () => (await session.turn()).requests[0].tools.map(({ name }) => name),
    /** A call as another plugin would make it, which gives the value too. */
    execute: (tool, args) => ask("execute", id, tool, args),
    time: (tool, args, count) => ask("time", id, tool, args, count),
    setMode: (name) => ask("setMode", id, name),
    /** Only in the simulated later host. */
    moveTo: (folder) => ask("moveTo", id, folder),
    /** Whether the host asks the user ("ask") or rejects every request ("never"). */
    setApprovalPolicy: (policy) => ask("setApprovalPolicy", id, policy),
    cancel: () => ask("cancel", id),
    dispose: () => ask("dispose", id),
  };
  if (mode) await session.setMode(mode);
  return session;
}

export async function startHost(deployment, rows) {
  const child = fork(DSH, await deployment.arguments([...DRIVEN, ...rows]), {
    ...deployment.options,
    execArgv: deployment.execArgv,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const died = exited.then(([code, signal]) => Promise.reject(new Error(`the host ended (${signal ?? code})`)));
  await Promise.race([once(child, "message"), died]);

  let lastId = 0;
  child.on("message", (reply) => child.emit(`reply ${reply.id}`, reply));
  async function ask(command, ...args) {
    const id = ++lastId;
    child.send({ id, command, args });
    const [{ result, error }] = await Promise.race([once(child, `reply ${id}`), died]);
    if (error) throw new Error(error);
    return result;
  }

  return {
    pid: child.pid,
    session: (mode, preset) => openSession(ask, deployment, mode, preset),
    /** The lines that a row has logged. */
    log: (row) => ask("log", row),
    /** Makes a method of one of the host's services throw when the plugin calls it. */
    breakService: (service, method) => ask("breakService", service, method),
    unload: (row) => ask("unload", row),
    /** How approval prompts are answered from now on. With no outcome, nobody answers. */
    answerApprovals: (outcome) => ask("answerApprovals", outcome),
    /** The prompts shown since the last time. */
    takeApprovals: () => ask("takeApprovals"),
    /** The tools whose calls got past the host's guards since the last time. */
    takeDispatched: () => ask("takeDispatched"),
    /** Ends the host in the ordinary way, by "process.exit", or with a signal. */
    async stop(how) {
      if (how === "process.exit") child.send({ command: "exitAbruptly", args: [] });
      else if (how) child.kill(how);
      else if (child.connected) child.disconnect();
      await exited;
    },
  };
}
