// What the engine is told about a session, and what it may ask of the host during a call.

/** @import { Handlers } from "./connection.js" */
/** @import { Agent, Context, Execution } from "./host.js" */

/**
 * @param {Context} ctx
 * @param {Agent} [agent]
 */
const policyOf = (ctx, agent) => ctx.get("sandboxPolicy")?.resolve(agent ? { session: agent.session } : {});

/**
 * @param {Context} ctx
 * @param {Agent} [agent]
 */
export const sandboxMode = (ctx, agent) => policyOf(ctx, agent)?.mode ?? "unknown";

/**
 * Later hosts can move a session, as into a worktree, and move it back if its directory has been removed.
 * @param {Context} ctx
 * @param {Execution} exec
 */
export async function sessionFacts(ctx, { agent, signal }) {
  const current = agent && (await ctx.get("workingDirectory")?.ensure(agent, signal));
  return {
    session: agent?.id ?? "default",
    cwd: current ?? policyOf(ctx, agent)?.workspaceRoot ?? agent?.session.header.cwd ?? process.cwd(),
    followCwd: true,
    sandboxMode: sandboxMode(ctx, agent),
  };
}

/**
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string} reason
 */
async function approve(ctx, { agent, name, callId, signal }, reason) {
  const approval = ctx.get("approval");
  if (!approval || !agent) return { outcome: "unavailable" };
  // Under this policy the host answers "rejected" without asking anyone.
  if ((approval.overrideOf(agent.session) ?? approval.config.policy) === "never") return { outcome: "disabled" };
  return { outcome: await approval.request({ agent, toolName: name, callId, reason, signal }) };
}

/**
 * @param {Context} ctx
 * @param {Execution} exec
 * @param {string[]} argv
 */
async function confine(ctx, { agent, signal }, argv) {
  const [sandbox, policy] = [ctx.get("sandbox"), policyOf(ctx, agent)];
  if (!sandbox || !policy) throw new Error("the host has no sandbox service");
  const confined = /** @type {{argv: string[]}} */ (await sandbox.confine(argv, policy, signal));
  const [runner, ...rest] = confined.argv;
  return { argv: [await ctx.subprocess.resolveExecutable(runner), ...rest] };
}

/**
 * @param {Context} ctx
 * @param {Execution} exec
 * @returns {Handlers}
 */
export function callHandlers(ctx, exec) {
  return {
    approve: ({ reason }) => approve(ctx, exec, reason),
    confine: ({ argv }) => confine(ctx, exec, argv),
  };
}
