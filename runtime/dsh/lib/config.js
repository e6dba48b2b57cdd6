// A row's `Config`: the engine's schema in the host's notation, for hosts that draw a form from it.
import { readFile } from "node:fs/promises";

/** @param {string} specifier */
const optionalImport = (specifier) => import(specifier).catch(() => undefined);

const Schema = (await optionalImport("@deepseek-ai/schemastery"))?.default;
const sections = await readFile(new URL("../config.schema.json", import.meta.url), "utf8").then(
  (text) => JSON.parse(text).properties,
  () => undefined,
);

/**
 * @param {any} field a JSON Schema
 * @returns {any}
 */
function translate(field) {
  if (field.enum) return Schema.union(field.enum);
  if (field.type === "array") return Schema.array(translate(field.items));
  if (field.type === "integer") return Schema.number().step(1).min(field.minimum).max(field.maximum);
  return ["boolean", "string"].includes(field.type) ? Schema[field.type]() : Schema.any();
}

/**
 * @param {string} section
 * @returns {object | undefined} nothing where the host's schema library is out of reach or cannot make a form
 */
export function configSchema(section) {
  if (!Schema?.prototype.volatile || !sections?.[section]) return undefined;
  const fields = Object.entries(sections[section].properties).map(([key, field]) => [
    key,
    translate(field).default(field.default).description(field.description).volatile(),
  ]);
  const form = Schema.object(Object.fromEntries(fields));
  const standard = form["~standard"];
  // A config that fails here would stop the whole host. Pass it on, and the engine declines the row.
  const validate = (/** @type {unknown} */ value) => {
    const result = standard.validate(value);
    return result.issues ? { value } : result;
  };
  return Object.defineProperty(form, "~standard", { value: { ...standard, validate } });
}

/**
 * The config as plain JSON. Fields that can be edited in a form arrive as objects with a `get` method.
 * A plain null stays: in `env` it removes a variable.
 * @param {object} config
 * @returns {object}
 */
export function plainConfig(config) {
  const unwrap = (/** @type {string} */ _key, /** @type {any} */ value) =>
    typeof value?.get === "function" ? (value.get() ?? undefined) : value;
  return JSON.parse(JSON.stringify(config, unwrap));
}
