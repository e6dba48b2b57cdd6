// Keeps the tools that the engine names out of a session's model requests.
//
// DSH 0.1 lets a listener filter each request's tools, so a hidden tool can still be called. Later hosts list the tools
// before any listener runs. There the only way is to restrict the agent beforehand, which also blocks a call.
import { setTimeout as delay } from "node:timers/promises";
import { contained } from "./listen.js";
import { sandboxMode } from "./session.js";

/** @import { Engine } from "./engine.js" */
/** @import { Agent, Assembly, Context } from "./host.js" */

const LONGEST_WAIT_MS = 10000;
const MODES = ["read-only", "workspace-write", "danger-full-access"];

/**
 * An engine that fails or hangs replaces nothing, and must not hold up the conversation.
 * @param {Engine} engine
 * @param {string[]} tools that the session is offered
 * @param {string} mode
 * @returns {Promise<string[]>}
 */
function toolsToHide(engine, tools, mode) {
  const ask = async () => (await (await engine.connect()).request("visibility", { tools, sandboxMode: mode })).hide;
  return Promise.race([ask().catch(() => []), delay(LONGEST_WAIT_MS, [], { ref: false })]);
}

/** A restriction has to follow a change of mode at once, so the engine's answer for each mode is kept at hand. */
class Restrictions {
  /** @type {Map<string, string[]>} */
  #hiddenByMode = new Map();
  /** @type {Map<Agent, () => void>} */
  #lifts = new Map();
  /** The agents that a failed call has told to use a hidden tool, which must then work. @type {WeakSet<Agent>} */
  #sentElsewhere = new WeakSet();
  #updating = false;
  #ctx;
  #engine;
  #tool;

  /**
   * @param {Context} ctx
   * @param {Engine} engine
   * @param {string} tool the one that replaces others
   */
  constructor(ctx, engine, tool) {
    this.#ctx = ctx;
    this.#engine = engine;
    this.#tool = tool;
    const update = contained(ctx, () => this.#update());
    ctx.on("agent/created", update);
    ctx.on("tools/change", update);
    ctx.on("session/event", (_session, event) => void (event?.type === "sandbox/mode" && update()));
    ctx.on(
      "agent/disposed",
      contained(ctx, ({ agent }) => this.#lifts.delete(agent)),
    );
    engine.onCallEnd = contained(ctx, (agent, error) => this.#noteCall(agent, error));
    ctx.effect(() => () => {
      this.#hiddenByMode.clear();
      update();
    });
  }

  /** Asks the engine again, which after a restart may have no shell to offer. */
  async refresh() {
    const answers = await Promise.all(MODES.map((mode) => toolsToHide(this.#engine, [this.#tool], mode)));
    if (this.#engine.closed) return;
    this.#hiddenByMode = new Map(MODES.map((mode, index) => [mode, answers[index]]));
    this.#update();
  }

  /** @param {Agent} agent */
  #hiddenFrom(agent) {
    return this.#hiddenByMode.get(sandboxMode(this.#ctx, agent)) ?? [];
  }

  /**
   * @param {Agent} agent
   * @param {Error} [error]
   */
  #noteCall(agent, error) {
    if (!error) this.#sentElsewhere.delete(agent);
    else if (this.#hiddenFrom(agent).some((name) => error.message.includes(`the \`${name}\` tool`))) {
      this.#sentElsewhere.add(agent);
    }
    this.#update();
  }

  #update() {
    if (this.#updating) return; // Each restriction is itself a change of tools.
    this.#updating = true;
    for (const agent of contained(this.#ctx, () => this.#ctx.get("agents")?.list())() ?? []) {
      contained(this.#ctx, () => this.#updateAgent(agent))();
    }
    this.#updating = false;
  }

  /** @param {Agent} agent */
  #updateAgent(agent) {
    const has = (/** @type {string} */ name) => Boolean(agent.ctx.tools.get(name, agent));
    const hide = this.#hiddenFrom(agent);
    const lift = this.#lifts.get(agent);
    if (hide.length === 0 || this.#sentElsewhere.has(agent) || !has(this.#tool)) {
      this.#lifts.delete(agent);
      lift?.();
    } else if (!lift && hide.some(has)) {
      this.#lifts.set(agent, agent.ctx.tools.restrict({ deny: hide.filter(has) }));
    }
  }
}

/**
 * @param {Assembly} assembly
 * @param {string[]} hide
 * @returns {Assembly}
 */
function without(assembly, hide) {
  const isHidden = (/** @type {string} */ section) => hide.some((tool) => section === `tool:${tool}`);
  return {
    ...assembly,
    tools: assembly.tools?.filter(({ name }) => !hide.includes(name)),
    sections: assembly.sections.map((section) => (isHidden(section.name) ? { ...section, text: "" } : section)),
  };
}

/**
 * @param {Context} ctx
 * @param {Engine} engine
 * @param {string} tool the one that replaces others
 */
export async function hideReplacedTools(ctx, engine, tool) {
  /** @type {Restrictions | undefined} */
  let restrictions;

  /** @type {(assembly: Assembly, agent?: Agent) => Promise<Assembly>} */
  async function hide(assembly, agent) {
    if (!assembly.tools) {
      restrictions ??= new Restrictions(ctx, engine, tool);
      await restrictions.refresh();
      return assembly;
    }
    if (!agent) return assembly;
    const offered = assembly.tools.map(({ name }) => name);
    return without(assembly, await toolsToHide(engine, offered, sandboxMode(ctx, agent)));
  }

  ctx.on("system-prompt/assemble", async (_assembly, context, next) => {
    const assembly = await next();
    return (await contained(ctx, hide)(assembly, context?.agent)) ?? assembly;
  });
  // An assembly for no agent shows which kind of host this is, before the first request needs to know.
  await contained(ctx, () => ctx.get("systemPrompt")?.assemble({}))();
}
