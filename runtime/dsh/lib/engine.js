// One row's engine: started on demand, and started again if it dies.
import { fileURLToPath } from "node:url";
import { Connection } from "./connection.js";
import { endBeforeAbruptExit } from "./exit.js";
import { startEngine } from "./process.js";

/** @import { Agent, Context } from "./host.js" */
/** @import { HostJob } from "./job.js" */

const PROTOCOL = 1;
// The host cuts a tool's text at 50,000 bytes, or later at 12,500 tokens of four characters.
// The rest is for its job status line and our restart notice.
const MAX_TEXT_BYTES = 49000;

const DOCTOR = "dsh_env_doctor";

/** Each host's mounted doctor. The shell's row has an engine of its own, and asks this one about a failure. */
const doctors = /** @type {WeakMap<Context, Engine>} */ (new WeakMap());

/**
 * Later hosts keep the root context under a symbol, and throw when `root` is read.
 * @param {Context} ctx
 * @returns {Context}
 */
const rootOf = (ctx) => Reflect.get(ctx, Symbol.for("cordis.root")) ?? ctx.root;

export class Engine {
  /** @type {Promise<Connection> | undefined} */
  #connection;
  /** The sessions that the running engine has served. @type {Set<string>} */
  #served = new Set();
  /** The sessions that lost an engine and have not been told. @type {Set<string>} */
  #lostAnEngine = new Set();
  /** The tool, once it has been mounted. @type {string | undefined} */
  #mounted;
  #ctx;
  #config;
  closed = false;
  /** Is told when an agent's call ends. @type {((agent: Agent, error?: Error) => void) | undefined} */
  onCallEnd;
  /** Its jobs, by the host's id, for as long as the host keeps them. @type {Map<unknown, WeakRef<HostJob>>} */
  jobs = new Map();

  /**
   * @param {Context} ctx
   * @param {object} config
   */
  constructor(ctx, config) {
    this.#ctx = ctx;
    this.#config = config;
  }

  /** @returns {Promise<Connection>} */
  connect() {
    this.#connection ??= this.#start().catch((error) => {
      this.#connection = undefined;
      throw error;
    });
    return this.#connection;
  }

  /**
   * @param {string} tool
   * @returns {Promise<any>} its definition
   */
  async mount(tool) {
    const definition = await (await this.connect()).request("mount", { tool });
    this.#mounted = tool;
    if (tool === DOCTOR) doctors.set(rootOf(this.#ctx), this);
    return definition;
  }

  /**
   * Notes that the running engine serves a session.
   * @param {string} session
   * @returns {boolean} whether an engine that served it before has died since its last call
   */
  serve(session) {
    this.#served.add(session);
    return this.#lostAnEngine.delete(session);
  }

  /** @param {string} session */
  async dispose(session) {
    this.#lostAnEngine.delete(session);
    if (this.#served.delete(session)) await (await this.#connection)?.request("dispose", { session });
  }

  async close() {
    this.closed = true;
    const connection = await this.#connection?.catch(() => undefined);
    await connection?.close();
  }

  async #start() {
    if (this.closed) throw new Error("the plugin has been unloaded");
    const ctx = this.#ctx;
    const child = await startEngine(ctx);
    const connection = new Connection(child, {
      log: ({ message }) => ctx.logger.info("%s", message),
      diagnose: async (params) => {
        const doctor = doctors.get(rootOf(ctx));
        return doctor && !doctor.closed ? (await doctor.connect()).request("diagnose", params) : {};
      },
      presets: async () => ({ ids: (await ctx.get("agentPresets")?.list())?.map(({ id }) => id) }),
    });
    const offers = ["approve", "confine", "diagnose", "job/open", "log"];
    if (!this.#mounted) offers.push("presets"); // The gate is decided once per mount, not again on a restart.
    try {
      const host = { host: "dsh", offers, jobs: Boolean(ctx.get("jobs")), maxTextBytes: MAX_TEXT_BYTES };
      // A relative path in the row's config starts at the profile, and not at the temp folder that the engine runs in.
      const config = { config: this.#config, configDir: ctx.baseUrl && fileURLToPath(ctx.baseUrl) };
      const { pid } = await connection.request("initialize", { protocol: PROTOCOL, ...config, ...host });
      if (process.platform === "linux") endBeforeAbruptExit(child, pid);
      if (this.#mounted) await connection.request("mount", { tool: this.#mounted });
    } catch (error) {
      await connection.close();
      throw error;
    }
    connection.ended.then((how) => this.#noteEnd(how));
    return connection;
  }

  /** @param {string} how */
  #noteEnd(how) {
    if (this.closed) return;
    this.#connection = undefined;
    for (const session of this.#served) this.#lostAnEngine.add(session);
    this.#served.clear();
    this.jobs.clear();
    if (this.#mounted) this.#ctx.logger.error("the pinsh engine stopped (%s), and is restarted on its next use", how);
  }
}
