// The host treats a listener's error as its own: it fails the turn, the tool call or the creation of an agent.
import { messageOf } from "./connection.js";

/** @import { Context } from "./host.js" */

/**
 * Wraps a function so that it logs its error, or its rejection, and gives undefined instead.
 * @template {(...args: any[]) => any} Action
 * @param {Context} ctx
 * @param {Action} action
 * @returns {(...args: Parameters<Action>) => ReturnType<Action> | undefined}
 */
export function contained(ctx, action) {
  const log = (/** @type {unknown} */ error) => void ctx.logger.error("pinsh ignored a fault: %s", messageOf(error));
  return (...args) => {
    try {
      const result = action(...args);
      return result instanceof Promise ? result.catch(log) : result;
    } catch (error) {
      return log(error);
    }
  };
}
