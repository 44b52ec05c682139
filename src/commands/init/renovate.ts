// Renovate reads no preset from an installed package, so the repository gets a copy.

import { posix } from 'node:path';
import preset from '../../../presets/renovate.json';
import type { Scaffold } from './scaffold';

const OWN_CONFIG = 'renovate.json';
const PRESET = 'renovate-argosmith.json';
/** Where Renovate looks for a repository's configuration. */
const CONFIGS = ['renovate', '.github/renovate', '.gitlab/renovate', '.renovaterc']
  .flatMap((name) => ['json', 'jsonc', 'json5'].map((extension) => `${name}.${extension}`))
  .concat('.renovaterc');

/** The copy is the configuration or, if there is one already, a preset for it to extend. */
export function addRenovate(scaffold: Scaffold, repoUrl: string | undefined): void {
  const folder = scaffold.repository?.folder ?? '';
  const atTop = (path: string): string => posix.join(folder.replace(/[^/]+/g, '..'), path);
  const output = `${posix.join(folder, scaffold.outdir).replace(/[\\*?[\]{}()!]/g, '\\$&')}/**`;
  const text = `${JSON.stringify(preset, (_key, value: unknown) => (value === '**/dist/**' ? output : value), 2)}\n`;

  const config = CONFIGS.map(atTop).find((path) => scaffold.has(path));
  if (config === undefined || scaffold.read(config).includes(preset.gitIgnoredAuthors[0]))
    return scaffold.create(config ?? atTop(OWN_CONFIG), text);
  scaffold.write(atTop(PRESET), text);
  if (scaffold.read(config).includes(posix.parse(PRESET).name)) return;
  const repository = /^(?:\w+:\/\/[^/]+\/|[^/]+:)(.+?)(?:\.git)?\/?$/.exec(repoUrl ?? '')?.[1] ?? 'OWNER/REPO';
  scaffold.findings.push({
    severity: 'warning',
    place: { file: posix.join(scaffold.dir, config) },
    message: 'this file was kept, so Renovate does not read main.ts yet',
    fix: `add "local>${repository}:${posix.parse(PRESET).name}" to the end of its extends`,
  });
}
