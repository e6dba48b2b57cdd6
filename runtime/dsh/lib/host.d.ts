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
  ctx: Context;
}

/** One tool call. */
export interface Execution {
  callId: string;
  rootCallId: string;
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
  /** Only in DSH 0.1 and the first releases of 0.2. */
  tools?: { name: string }[];
  sections: { name: string; text: string }[];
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
  exitCode?: number;
  detail?: string;
}

/** What later hosts give a job to write to. */
export interface JobBuffer {
  append(text: string, options: { channel: string }): void;
}

/** Services that a deployment may lack. */
export interface Services {
  agentPresets: { list(): Promise<{ id: string }[]> };
  agents: { list(): Agent[] };
  approval: {
    config: { policy?: string };
    overrideOf(session: Session): string | undefined;
    request(request: object): Promise<string>;
  };
  jobs: { start(job: object): string };
  loader: { await(): Promise<void> };
  sandbox: { confine(argv: string[], policy: SandboxPolicy, signal: AbortSignal): unknown };
  sandboxPolicy: { resolve(request: { session?: Session }): SandboxPolicy };
  skills: { register(skill: object): unknown };
  systemPrompt: { assemble(context: AssemblyContext): Promise<Assembly> };
  workingDirectory: { ensure(agent: Agent, signal: AbortSignal): Promise<string> };
}

export interface Events {
  "agent/created"(event: { agent: Agent }): unknown;
  "agent/disposed"(event: { agent: Agent }): void;
  "session/event"(session: Session, event: { type: string }): void;
  "system-prompt/assemble"(
    assembly: Assembly,
    context: AssemblyContext,
    next: () => Promise<Assembly>,
  ): Promise<Assembly>;
  "tools/change"(): void;
  "tools/execute"(exec: Execution, next: () => Promise<unknown>): Promise<unknown>;
  "tools/pre-execute"(exec: Execution, next: () => Promise<unknown>): Promise<unknown>;
}

export interface Context {
  root: Context;
  /** The profile's folder, as a URL. */
  baseUrl?: string;
  logger: Record<"info" | "error", (format: string, ...values: unknown[]) => void>;
  subprocess: { spawn(spec: object): Subprocess; resolveExecutable(command: string): Promise<string> };
  tools: {
    register(tool: object): unknown;
    get(name: string, agent: Agent): object | undefined;
    restrict(filter: { deny: string[] }): () => void;
    guard(guard: (exec: Execution) => string | undefined): unknown;
  };
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined;
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): unknown;
  effect(setup: () => () => unknown): unknown;
}
