// npm run bench [-- CASE... --runs N --keep FOLDER]: times the installed package beside its peers.
// docs/benchmarks.md gives the method, and takes the tables that this prints.

import { mkdtempSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { FEATURE_CASES } from './feature-cases.mts';
import { execute, remove } from './measure.mts';
import { OTHER_CASES } from './other-cases.mts';
import { PLATFORM_CASES, PLATFORM_COLUMNS } from './platform-cases.mts';
import { Platform } from './platform.mts';
import { table } from './report.mts';
import { REPO, Site } from './site.mts';

const VERSIONS = ['helm version --short', 'flate --version', 'helmfile --version', 'kustomize version'];

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: 'string', default: '5' }, keep: { type: 'string' } },
});
const names = Object.keys({ ...PLATFORM_CASES, ...OTHER_CASES, ...FEATURE_CASES });
const [charts, runs] = [process.env.ARGOSMITH_CHARTS, Number(options.runs)];
if (!charts || !(runs >= 1) || positionals.some((name) => !names.includes(name))) {
  console.error(`usage: ARGOSMITH_CHARTS=FOLDER npm run bench -- [${names.join('|')}]... [--runs N] [--keep FOLDER]`);
  process.exit(2);
}
const chosen = <T,>(cases: Readonly<Record<string, T>>): T[] =>
  Object.entries(cases).flatMap(([name, run]) => (positionals.length === 0 || positionals.includes(name) ? [run] : []));

const folder = options.keep ? resolve(options.keep) : mkdtempSync(join(tmpdir(), 'argosmith-bench-'));
try {
  const versions = VERSIONS.map((line) => `${line.split(' ')[0]} ${/v?\d[\d.]+/.exec(execute(line.split(' '), REPO))}`);
  console.log(
    `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}, ${versions.join(', ')}.`,
  );
  const site = new Site(folder, resolve(charts), runs);
  if (chosen(PLATFORM_CASES).length > 0) {
    const platform = await Platform.start(site);
    console.log(`The charts: ${platform.describe()}.`);
    table('A platform of ten charts', ...PLATFORM_COLUMNS);
    for (const run of chosen(PLATFORM_CASES)) run(site, platform);
  }
  for (const run of chosen({ ...OTHER_CASES, ...FEATURE_CASES })) await run(site);
} finally {
  if (!options.keep) remove(folder);
}
// The server of the charts would keep this process alive.
process.exit();
