import { AsyncLocalStorage } from 'node:async_hooks';
import type { Finding } from '../base/errors/finding';
import type { GitOpsApp } from './gitops-app';

/** The command that runs main.ts. It takes over when main.ts calls `app.synth()`. */
export interface Host {
  readonly readOnly: boolean;
  /** What the program has read or imported so far. */
  readonly filesRead: ReadonlySet<string>;
  /** Constructs add theirs, and main.ts goes on. */
  readonly badProps: Finding[];
  synth(app: GitOpsApp): void;
}

// main.ts makes its app itself, so no argument can carry the host.
// Each run sees its own, in its timers and promises too.
const hosts = new AsyncLocalStorage<Host>();

export function runHosted<T>(host: Host, program: () => T): T {
  return hosts.run(host, program);
}

/** Undefined where no command runs the program, as in a test. */
export function currentHost(): Host | undefined {
  return hosts.getStore();
}
