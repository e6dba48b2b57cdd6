// The parts of the DeepSeek Harness that the bridge uses. It imports no host package for them,
// since a linked install cannot resolve those.
import type { Readable, Writable } from "node:stream";

export type Apply = (ctx: Context, config: unknown) => void;

export interface Session {
  id: string;
  header: { cwd?: string };
}

export interface Agent {
  id: string;
  session: Session;
}

/** One tool call. */
export interface Execution {
  callId: string;
  name: string;
  arguments: unknown;
  signal: AbortSignal;
  agent?: Agent;
}

export interface SandboxPolicy {
  mode: string;
  workspaceRoot: string;
}

/** What one model request is built from. */
export interface Assembly {
  tools: { name: string }[];
  sections: { name: string }[];
}

export interface AssemblyContext {
  agent?: Agent;
  signal?: AbortSignal;
}

export interface Subprocess {
  stdin: Writable;
  stdout: Readable;
  collected: Record<"stdout" | "stderr", { readFrom(offset: number): { text: string } }>;
  done: Promise<{ exitCode: number | null; signal: string | null }>;
  terminate(): void;
}

export interface JobOutcome {
  status: string;
  detail?: string;
}

/** Services that a deployment may lack. */
export interface Services {
  agentPresets: { list(): Promise<{ id: string }[]> };
  approval: {
    config?: { policy?: string };
    overrideOf?(session: Session): string | undefined;
    request(request: object): Promise<string>;
  };
  jobs: { start(job: object): string };
  loader: { await(): Promise<void> };
  sandbox: { confine(argv: string[], policy: SandboxPolicy, signal: AbortSignal): unknown };
  sandboxPolicy: { resolve(request: { session?: Session }): SandboxPolicy };
  skills: { register(skill: object): unknown };
  systemPrompt: { assemble(context: AssemblyContext): Promise<Assembly> };
}

export interface Events {
  "agent/disposed"(event: { agent: Agent }): void;
  "system-prompt/assemble"(
    assembly: Assembly,
    context: AssemblyContext,
    next: () => Promise<Assembly>,
  ): Promise<Assembly>;
  "tools/pre-execute"(exec: Execution, next: () => Promise<unknown>): Promise<unknown>;
}

export interface Context {
  root: Context;
  logger: Record<"info" | "error", (format: string, ...values: unknown[]) => void>;
  subprocess: { spawn(spec: object): Subprocess; resolveExecutable(command: string): Promise<string> };
  tools: {
    register(tool: object): unknown;
    guard(guard: (exec: Execution) => string | undefined): unknown;
  };
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): unknown;
  effect(setup: () => () => unknown): unknown;
}
