-- Node, npm and pnpm, TypeScript, ESLint, Jest, Vitest and Mocha.
-- stylua: ignore
return {
  id = "output-javascript",
  titles = { "^● ", "^✕ ", "^× ", "  ● ", "  ✕ " },
  failures = {
    "ERR!", "npm error", "ERR_PNPM_", "ELIFECYCLE", "^error ", "error TS%d", "  error  ", "^%d failing", "Error [ERR_",
    "Module not found", "UnhandledPromiseRejection",
  },
  notes = { "^● Console$", "  ● Console$", "npm warn", "  warning  " },
  passes = { "^○ skipped" },
  libraries = { "node_modules", "node:internal", "(node:", "at node:", "(<anonymous>)" },
}
