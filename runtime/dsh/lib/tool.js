// Registers a tool that the engine has mounted, with its guard and its skill.
import { EngineStopped } from "./connection.js";
import { HostJob, jobNamedBy } from "./job.js";
import { contained } from "./listen.js";
import { callHandlers, sessionFacts } from "./session.js";

/** @import { Handlers } from "./connection.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Context, Execution } from "./host.js" */

const RESTARTED =
  "[pinsh: the engine had stopped and was restarted. Shell state, jobs and fix plans from before are gone.]";
const AFTER_STOP =
  "The call may have run in part. The next call restarts the engine; if that fails, pwsh is listed again.";
const OUTPUT_KEYWORDS = ["type", "required", "enum", "const", "description"];

/**
 * The host refuses an output schema that holds any keyword it does not know.
 * @param {any} schema
 * @returns {object}
 */
function forHost(schema) {
  if (typeof schema?.type !== "string") return {};
  const kept = Object.fromEntries(Object.entries(schema).filter(([keyword]) => OUTPUT_KEYWORDS.includes(keyword)));
  if (schema.items) kept.items = forHost(schema.items);
  if (schema.properties) {
    kept.properties = Object.fromEntries(Object.entries(schema.properties).map(([key, sub]) => [key, forHost(sub)]));
  }
  return kept;
}

/**
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {Execution} exec
 * @returns {Promise<{text: string, value: unknown}>}
 */
async function call(ctx, engine, exec) {
  const facts = await sessionFacts(ctx, exec);
  const connection = await engine.connect();
  const notice = engine.serve(facts.session) ? `\n${RESTARTED}` : "";
  // The host's job_output and the engine's tools show the same jobs, and neither repeats what the other has shown.
  let job = jobNamedBy(engine, exec);
  let release = job?.hold();
  /** @type {Handlers} */
  const handlers = {
    ...callHandlers(ctx, exec),
    "job/open": ({ session, label }) => {
      job = new HostJob(ctx, connection, exec, { session, label });
      release = job.hold();
      engine.jobs.set(job.id, new WeakRef(job));
      return { job: job.id };
    },
  };
  try {
    const params = { tool: exec.name, arguments: exec.arguments, from: job?.unread.start, ...facts };
    const { text, value, cursor } = await connection.request("call", params, { signal: exec.signal, handlers });
    if (cursor) await job?.unread.skipTo(cursor);
    if (exec.agent) engine.onCallEnd?.(exec.agent);
    return { text: text + notice, value };
  } catch (error) {
    if (!(error instanceof Error) || exec.signal.aborted) throw error;
    if (exec.agent) engine.onCallEnd?.(exec.agent, error);
    throw new Error(error.message + (error instanceof EngineStopped ? `. ${AFTER_STOP}` : notice), { cause: error });
  } finally {
    release?.();
  }
}

/**
 * A guard is synchronous, so the engine's verdict is fetched in the step before it. If there is none, the call goes on,
 * and the engine makes the same test then.
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {string} tool
 */
function registerGuard(ctx, engine, tool) {
  /** @type {WeakMap<Execution, string | undefined>} */
  const denials = new WeakMap();
  const fetchVerdict = contained(ctx, async (/** @type {Execution} */ exec) => {
    const connection = await engine.connect();
    denials.set(exec, (await connection.request("guard", { tool, arguments: exec.arguments })).deny);
  });
  /** @type {import("./host.js").Events["tools/pre-execute"]} */
  const beforeCall = async (exec, next) => {
    if (exec?.name === tool) await fetchVerdict(exec);
    return next();
  };
  ctx.on("tools/pre-execute", beforeCall, { prepend: true });
  ctx.tools.guard((exec) => denials.get(exec));
}

/**
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {any} tool the result of `mount`
 */
export function registerTool(ctx, engine, tool) {
  // The host gives `render` a copy of the value but the same arguments, so those are the key to the engine's text.
  /** @type {WeakMap<object, string>} */
  const texts = new WeakMap();
  ctx.tools.register({
    name: tool.name,
    description: tool.description,
    parameters: tool.inputSchema,
    output: {
      schema: forHost(tool.outputSchema),
      /** @type {(args: object, value: unknown) => object[]} */
      render: (args, value) => [{ type: "text", text: texts.get(args) ?? JSON.stringify(value) }],
    },
    /** @type {(args: object, exec: Execution) => Promise<unknown>} */
    async execute(args, exec) {
      const { text, value } = await call(ctx, engine, exec);
      texts.set(args, text);
      return value;
    },
  });
  if (tool.guarded) registerGuard(ctx, engine, tool.name);
  if (tool.skill) ctx.get("skills")?.register({ ...tool.skill, source: "runtime" });
}
