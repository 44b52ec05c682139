// Writes imports/data/argocd-chart-keys.json: the keys of the argo-cd chart that the built-in install mirrors.
// A default is kept where it is a switch, a number or empty. Any other is null.
//   npx tsx scripts/argocd-chart-keys.mts CHART    CHART is the folder of the unpacked chart

import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';

function keysOf(value: unknown): unknown {
  if (typeof value === 'string') return value === '' ? value : null;
  if (Array.isArray(value)) return value.length === 0 ? value : null;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, keysOf(item)]));
}

const values = keysOf(load(readFileSync(join(process.argv[2], 'values.yaml'), 'utf8'))) as object;
const lines = Object.entries(values).map(([key, value]) => `${JSON.stringify(key)}:${JSON.stringify(value)}`);
writeFileSync(new URL('../imports/data/argocd-chart-keys.json', import.meta.url), `{\n${lines.join(',\n')}\n}\n`);
