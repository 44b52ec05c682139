import type { Command } from 'commander';

export function addLint(_program: Command): void {}
