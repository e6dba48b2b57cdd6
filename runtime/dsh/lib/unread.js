// A job's output that the model has not seen. The host takes it synchronously, so it is fetched ahead. It is always one
// text, which the engine has fitted to its budget.

/** @import { JobOutcome } from "./host.js" */

export class UnreadOutput {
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
      if (status === "completed") return { status, exitCode, detail: `exit code: ${exitCode}` };
      if (status !== "running") return { status };
    }
  }
}
