// The life of one row: an engine, its tool, and their end.
import { setTimeout as delay } from "node:timers/promises";
import { plainConfig } from "./config.js";
import { messageOf } from "./connection.js";
import { Engine } from "./engine.js";
import { feedJobOutput } from "./job.js";
import { contained } from "./listen.js";
import { registerTool } from "./tool.js";
import { hideReplacedTools } from "./visibility.js";

/** @import { Context } from "./host.js" */

const LONGEST_HOLD_MS = 30000;

/**
 * The host may start an agent the moment its plugins settle. Its first request waits for the mount.
 * @param {Context} ctx
 * @param {Promise<void>} mounting
 */
function holdRequests(ctx, mounting) {
  let holding = true;
  const released = Promise.race([mounting, delay(LONGEST_HOLD_MS, undefined, { ref: false })]).then(() => {
    holding = false;
  });
  // Later hosts wait for this listener before an agent's first step, and let no later one change that step's tools.
  ctx.on("agent/created", () => released);

  // DSH 0.1 does not wait there, so its first assembly is held, and then made again with our tools.
  /** @type {import("./host.js").Events["system-prompt/assemble"]} */
  const hold = async (assembly, context, next) => {
    if (!holding || !assembly?.tools || !context?.agent) return next();
    await released;
    return ctx.get("systemPrompt")?.assemble(context) ?? next();
  };
  ctx.on("system-prompt/assemble", hold, { prepend: true });
}

/**
 * The host has the other job tools. Should it have this one too, the row does without.
 * @param {Context} ctx
 * @param {Engine} engine
 */
async function addJobInput(ctx, engine) {
  const tool = await (await engine.connect()).request("mount", { tool: "job_input" });
  try {
    registerTool(ctx, engine, tool);
  } catch (error) {
    ctx.logger.error("job_input is not mounted: %s", messageOf(error));
  }
}

/**
 * @param {Context} ctx
 * @param {string} name
 * @param {object} config
 */
async function mount(ctx, name, config) {
  const engine = new Engine(ctx, plainConfig(config));
  ctx.effect(() => () => engine.close());
  try {
    // Optional services and presets are known only then. Another row's failure is not ours to report.
    await ctx
      .get("loader")
      ?.await()
      .catch(() => {});
    const tool = await engine.mount(name);
    registerTool(ctx, engine, tool);
    if (tool.inputSchema.properties.terminal) await addJobInput(ctx, engine);
    if (tool.inputSchema.properties.run_in_background) feedJobOutput(ctx, engine);
    if (tool.replaces.length > 0) await hideReplacedTools(ctx, engine, name);
    ctx.on(
      "agent/disposed",
      contained(ctx, ({ agent }) => engine.dispose(agent.id).catch(() => {})),
    );
    ctx.logger.info("%s", `${name} is mounted${tool.note ? `; ${tool.note}` : ""}`);
  } catch (error) {
    if (engine.closed) return;
    await engine.close();
    throw error;
  }
}

/**
 * Mounts one tool. It neither throws, which would stop the host, nor waits, as the host is waiting for it.
 * @param {Context} ctx
 * @param {string} name the tool
 * @param {object} config the engine's config, with this row's section
 */
export function mountRow(ctx, name, config) {
  const decline = (/** @type {unknown} */ error) => ctx.logger.error("%s is not mounted: %s", name, messageOf(error));
  holdRequests(ctx, mount(ctx, name, config).catch(decline));
}
