// Shows an engine's background job in the host's registry, where job_output and job_kill find it.
//
// DSH 0.1 asks for a job's output when the model reads. Later hosts keep a buffer that the job appends to. That buffer
// drops its oldest text, so the output goes in only when the model is about to read, as one text within the budget.
import { messageOf } from "./connection.js";
import { contained } from "./listen.js";
import { UnreadOutput } from "./unread.js";

/** @import { Connection } from "./connection.js" */
/** @import { Engine } from "./engine.js" */
/** @import { Context, Execution, JobBuffer, JobOutcome } from "./host.js" */

// How long job_output waits by default and at most, and how long before the end of its wait the output goes in.
const DEFAULT_WAIT_MS = 30000;
const LONGEST_WAIT_MS = 600000;
const LEAD_MS = 50;

export class HostJob {
  /** Resolves once the calls that are about this job have been answered. @type {Promise<unknown>} */
  #calls = Promise.resolve();
  /** @type {JobBuffer | undefined} */
  #buffer;

  /**
   * Registers a job that the engine is about to start. Throws if the host refuses it.
   * @param {Context} ctx
   * @param {Connection} connection
   * @param {Execution} exec the call that starts it
   * @param {{session: string, label: string}} job
   */
  constructor(ctx, connection, { agent, callId, rootCallId }, { session, label }) {
    const jobs = ctx.get("jobs");
    if (!jobs) throw new Error("the host has no job registry");
    /** @type {(method: string, params?: object) => Promise<any>} */
    const request = (method, params) => connection.request(method, { session, job: this.id, ...params });
    this.unread = new UnreadOutput((range) => request("job/read", range));
    const run = (/** @type {JobBuffer | undefined} */ buffer) => {
      this.#buffer = buffer;
      const cancel = () => void request("job/kill").catch(() => {});
      return { cancel, done: this.#follow(), readOutput: () => this.unread.take() };
    };
    const hasBuffers = "readAt" in jobs;
    const origin = hasBuffers ? { owner: agent?.id, toolCall: { callId, rootCallId } } : { owner: agent };
    /** @type {string} */
    this.id = jobs.start({ kind: "win-bash", label, run, ...origin });
  }

  /**
   * Keeps the job from ending in the host while a call is under way that may show its last output itself.
   * @returns {() => void} to call when it has been answered
   */
  hold() {
    /** @type {() => void} */
    let release = () => {};
    this.#calls = Promise.all([this.#calls, new Promise((resolve) => (release = () => resolve(undefined)))]);
    return release;
  }

  /** Moves the unread output into the host's buffer, if it has one. The host joins each stream's pieces. */
  flush() {
    if (!this.#buffer) return;
    const [, stdout, stderr] = /** @type {string[]} */ (
      this.unread.take().match(/^(.*?)(?:(?<=^|\n)\[stderr\]\n(.*))?$/s)
    );
    this.#buffer.append(stdout, { channel: "stdout" });
    if (stderr) this.#buffer.append(stderr, { channel: "stderr" });
  }

  /** @returns {Promise<JobOutcome>} */
  async #follow() {
    await new Promise(setImmediate); // The engine has to get the answer that names the job first.
    try {
      const outcome = await this.unread.follow();
      await this.#calls;
      return outcome;
    } catch (error) {
      return { status: "failed", detail: messageOf(error) };
    } finally {
      this.flush();
    }
  }
}

/**
 * @param {Engine} engine
 * @param {Execution} exec
 * @returns {HostJob | undefined}
 */
export const jobNamedBy = (engine, exec) => engine.jobs.get(Object(exec.arguments).job_id)?.deref();

/**
 * Flushes a job's output when the host's job_output begins, and again just before its wait runs out.
 * @param {Context} ctx
 * @param {Engine} engine
 */
export function feedJobOutput(ctx, engine) {
  const feed = contained(ctx, (/** @type {Execution} */ exec) => {
    const job = exec.name === "job_output" ? jobNamedBy(engine, exec) : undefined;
    if (!job) return undefined;
    job.flush();
    const { wait, timeout_ms = DEFAULT_WAIT_MS } = Object(exec.arguments);
    const flush = contained(ctx, () => job.flush());
    return wait ? setTimeout(flush, Math.max(Math.min(timeout_ms, LONGEST_WAIT_MS) - LEAD_MS, 0)) : undefined;
  });
  ctx.on("tools/execute", async (exec, next) => {
    const timer = feed(exec);
    try {
      return await next();
    } finally {
      clearTimeout(timer);
    }
  });
}
