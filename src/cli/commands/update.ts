import type { Command } from 'commander';

export function addUpdate(_program: Command): void {}
