import type { GitOpsApp } from './gitops-app';

/** The command that runs main.ts. It takes over when main.ts calls `app.synth()`. */
export interface Host {
  readonly readOnly: boolean;
  synth(app: GitOpsApp): void;
}

export const hosting: { current?: Host } = {};
