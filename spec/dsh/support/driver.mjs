// A plugin that stands in for the host's user interface: it does what the spec asks over Node's IPC channel.
import { randomUUID } from "node:crypto";
import { createRequire } from "node:module";
import { join } from "node:path";
import { format } from "node:util";

const resolveInHost = createRequire(join(process.env.PINSH_DSH_HOST, "package.json")).resolve;
const { installModelSelection } = await import(resolveInHost("@deepseek-ai/dsh-agent"));
const { createUserMessage } = await import(resolveInHost("@deepseek-ai/dsh-llm"));

export const inject = ["agentDefaultModel", "agents", "tools"];

export function apply(ctx) {
  const handles = new Map();
  const agentOf = (id) => handles.get(id).agent;
  const rowOf = (id) => [...ctx.get("loader").entries()].find((entry) => entry.options.id === id);
  const execute = (id, name, args) => {
    const signal = new AbortController().signal;
    return ctx.tools.execute({ callId: randomUUID(), name, arguments: args, agent: agentOf(id), signal });
  };
  const asked = [];
  let answer;
  ctx.on("approval/request", (request, next) => {
    asked.push(request.reason);
    return answer ?? next();
  });
  const dispatched = [];
  ctx.on("tools/execute", (exec, next) => {
    dispatched.push(exec.name);
    return next();
  });

  const commands = {
    async open(cwd, preset) {
      const selection = ctx.agentDefaultModel.currentSelection();
      const handle = await ctx.agents.create({
        sessionId: `session-${randomUUID()}`,
        meta: { cwd },
        agentOptions: { provider: selection.provider, model: selection.model },
        async setup(agentCtx) {
          installModelSelection(agentCtx, { current: selection });
          if (preset) await ctx.get("agentPresets").mount(agentCtx, preset);
        },
      });
      handles.set(handle.agent.id, handle);
      return handle.agent.id;
    },
    async say(id, text) {
      const agent = agentOf(id);
      await agent.whenIdle();
      agent.followup(createUserMessage({ content: [{ type: "text", text }], source: { kind: "user" } }));
      await agent.whenIdle();
    },
    cancel: (id) => agentOf(id).cancel({ kind: "user" }),
    dispose: (id) => handles.get(id).dispose(),
    setMode: (id, mode) => ctx.get("permissionPresets").set(agentOf(id).session, mode),
    moveTo: (id, folder) => ctx.get("workingDirectory").set(agentOf(id), folder),
    setApprovalPolicy: (id, policy) => ctx.get("approval").setPolicy(agentOf(id), policy),
    breakService(service, method) {
      const prototype = Object.getPrototypeOf(ctx.get(service));
      const original = prototype[method];
      prototype[method] = function (...args) {
        if (new Error().stack.includes("/dsh-pinsh/")) throw new Error(`${method} has changed`);
        return original.apply(this, args);
      };
    },
    execute,
    async time(id, name, args, count) {
      const times = [];
      while (times.length < count) {
        const start = performance.now();
        const result = await execute(id, name, args);
        times.push(performance.now() - start);
        if (result.isError) throw new Error(result.error.message);
      }
      return times;
    },
    answerApprovals: (outcome) => void (answer = outcome),
    takeApprovals: () => asked.splice(0),
    takeDispatched: () => dispatched.splice(0),
    log: (row) => ctx.logger.buffer.filter(({ name }) => name === row).map(({ args }) => format(...args)),
    exitAbruptly: () => process.exit(1),
    unload: (row) => rowOf(row).fiber.dispose(),
  };

  process.on("disconnect", () => ctx.get("appExit")(0));
  process.on("message", async ({ id, command, args }) => {
    const reply = (outcome) => process.connected && process.send({ id, ...outcome });
    try {
      await ctx.get("loader").await();
      reply({ result: await commands[command](...args) });
    } catch (error) {
      reply({ error: error.stack });
    }
  });
  process.send({ ready: true });
}
