// The type check of the user's program.
// It runs beside the synth, and not at all while the files are those that last passed.

import { statSync } from 'node:fs';
import type { TsConfigResult } from 'get-tsconfig';
import { Cache } from '../../base/cache';
import type { Finding } from '../../base/errors/finding';
import { readIfPresent } from '../../base/files';
import { sha256 } from '../../base/hash';
import type { Workspace } from '../../base/workspace';
import { Compilation } from './compiler';
import { checkConfig } from './config';
import { readReport } from './diagnostics';

/** The files of a program that passed, each with its fingerprint. */
type Pass = readonly (readonly [file: string, fingerprint: string])[];

/** A file's time may lag this far behind the clock. */
const CLOCK_STEP_MS = 10;

const NOT_UNDER_PNP: Finding = {
  severity: 'note',
  message: "main.ts is not type-checked, since the compiler cannot find packages under Yarn's Plug'n'Play",
  fix: 'set nodeLinker: node-modules in .yarnrc.yml, or "noCheck": true in tsconfig.json',
};

export class TypeCheck {
  private readonly cache: Cache;
  private running?: { compilation: Compilation; config: string; hasNodeTypes: boolean; startedAt: number };

  constructor(
    private readonly entry: string,
    workspace: Workspace,
    private readonly tsconfig: TsConfigResult | undefined,
  ) {
    this.cache = new Cache(workspace, 'type-check');
  }

  /** Starts over, with the files as they are now. */
  start(): void {
    this.stop();
    if (this.tsconfig?.config.compilerOptions?.noCheck || process.versions.pnp) return;
    const options = checkConfig(this.entry, this.tsconfig);
    const config = JSON.stringify(options);
    const pass = JSON.parse(this.cache.get(config)?.toString() ?? 'null') as Pass | null;
    if (pass?.every(([file, fingerprint]) => stateOf(file).fingerprint === fingerprint)) return;
    const hasNodeTypes = options.compilerOptions.types.includes('node');
    this.running = { startedAt: Date.now(), compilation: new Compilation(config), config, hasNodeTypes };
  }

  /** Waits for the compiler. The errors are handed out once. */
  findings(): readonly Finding[] {
    if (process.versions.pnp && !this.tsconfig?.config.compilerOptions?.noCheck) return [NOT_UNDER_PNP];
    if (!this.running) return [];
    const { compilation, config, hasNodeTypes, startedAt } = this.running;
    const { findings, files } = readReport(compilation.output(), compilation.folder, hasNodeTypes);
    this.stop();
    if (findings.length > 0) return findings;

    // The program's own files come last, and are the likeliest to change.
    const states = files.toReversed().map(stateOf);
    const pass: Pass = states.map(({ file, fingerprint }) => [file, fingerprint]);
    if (states.every(({ savedAt }) => savedAt < startedAt - CLOCK_STEP_MS))
      this.cache.set(config, JSON.stringify(pass));
    return [];
  }

  stop(): void {
    this.running?.compilation.stop();
    this.running = undefined;
  }
}

/** Declarations are hundreds of files that only a program replaces, so their times stand for their content. */
function stateOf(file: string): { file: string; fingerprint: string; savedAt: number } {
  const content = /\.d\.[cm]?ts$/.test(file) ? undefined : readIfPresent(file);
  // After the read, so that it shows a save in between.
  const stats = statSync(file, { throwIfNoEntry: false });
  const fingerprint = content ? sha256(content) : `${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  return { file, fingerprint, savedAt: stats?.ctimeMs ?? Infinity };
}
