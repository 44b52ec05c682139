import { resolve } from 'node:path';
import type { Command } from 'commander';
import { startDir } from '../project';

/** Adds the options of every command that talks to a cluster. */
export function withTargetOptions(command: Command): Command {
  return command
    .option(
      '--kubeconfig <file>',
      "the kubeconfig (default: the one that main.ts names, or else kubectl's own)",
      (file) => resolve(startDir, file),
    )
    .option('--context <name>', 'the context (default: the one that main.ts pins, or else the current one)');
}
