// Shows an engine's background job in the host's registry, where job_output and job_kill find it.
import { messageOf } from "./connection.js";

/** @import { Connection } from "./connection.js" */
/** @import { Agent, Context, JobOutcome } from "./host.js" */

/** The host reads output synchronously, so the unread text is fetched ahead. The engine bounds its size. */
class UnreadOutput {
  /** Where the unread text starts. @type {unknown} */
  start;
  /** Where it ends. @type {unknown} */
  #end;
  #text = "";
  #read;

  /** @param {(range: object) => Promise<any>} read */
  constructor(read) {
    this.#read = read;
  }

  take() {
    const text = this.#text;
    this.#text = "";
    this.start = this.#end;
    return text;
  }

  /**
   * @param {boolean} wait for something new
   * @returns {Promise<any>} the job's state, or nothing if some of its text was taken while it was on its way
   */
  async #fetch(wait) {
    const from = this.start;
    const state = await this.#read({ from, waitPast: wait ? this.#end : undefined });
    if (from !== this.start) return undefined;
    this.#text = state.text;
    this.#end = state.cursor;
    return state;
  }

  /**
   * Drops what a tool of the engine's has shown itself.
   * @param {unknown} cursor
   */
  async skipTo(cursor) {
    this.#end = cursor;
    this.take();
    await this.#fetch(false);
  }

  /**
   * Keeps the text current until the job ends.
   * @returns {Promise<JobOutcome>}
   */
  async follow() {
    for (;;) {
      const { status = "running", exitCode } = (await this.#fetch(true)) ?? {};
      if (status !== "running")
        return status === "completed" ? { status, detail: `exit code: ${exitCode}` } : { status };
    }
  }
}

/** @type {WeakMap<Connection, Map<string, WeakRef<UnreadOutput>>>} */
const outputs = new WeakMap();

/**
 * @param {Connection} connection
 * @param {unknown} job the host's id
 * @returns {UnreadOutput | undefined}
 */
export const unreadOutput = (connection, job) => outputs.get(connection)?.get(String(job))?.deref();

/**
 * Registers a job that the engine is about to start. Throws if the host refuses it.
 * @param {Context} ctx
 * @param {Connection} connection
 * @param {{agent?: Agent, session: string, label: string}} job
 * @returns {string} the host's id for it
 */
export function openJob(ctx, connection, { agent, session, label }) {
  const jobs = ctx.get("jobs");
  if (!jobs) throw new Error("the host has no job registry");
  const unread = new UnreadOutput((range) => connection.request("job/read", { session, job, ...range }));
  /** @type {(outcome: JobOutcome) => void} */
  let finish;
  const done = new Promise((resolve) => (finish = resolve));
  const cancel = () => void connection.request("job/kill", { session, job }).catch(() => {});
  const readOutput = () => unread.take();

  // DSH 0.1.0 wants the agent as the owner and calls readOutput. Later hosts want its id and pull from `output`.
  const read = (/** @type {number} */ offset) => {
    const text = readOutput();
    return { text, nextOffset: offset + Buffer.byteLength(text), lossy: false };
  };
  const spec = { kind: "win-bash", label, output: [{ read }], run: () => ({ cancel, done, readOutput }) };
  const start = () => {
    try {
      return jobs.start({ ...spec, owner: agent?.id });
    } catch {
      return jobs.start({ ...spec, owner: agent });
    }
  };
  /** @type {string} */
  const job = start();
  outputs.set(connection, (outputs.get(connection) ?? new Map()).set(job, new WeakRef(unread)));

  // Not before the engine has had the answer that names the job.
  setImmediate(() => unread.follow().then(finish, (error) => finish({ status: "failed", detail: messageOf(error) })));
  return job;
}
