import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import { CATALOG } from '../charts/argocd/catalog';
import {
  ARGOCD_CHART_VERSION,
  ARGOCD_PATCHED,
  ARGOCD_VERSION,
  ARGO_WORKFLOWS_VERSION,
  minorOf,
} from '../src/model/versions';
import { REPO } from './support/files';

const read = (file) => readFileSync(join(REPO, file), 'utf8');
const FILES = globSync(['README.md', 'main.ts', 'docs/**/*.md', 'examples/*/main.ts', 'charts/**/*.ts'], { cwd: REPO });

/** The files in which the pattern's group is not among the current versions. */
function stale(pattern, current) {
  return FILES.flatMap((file) =>
    Array.from(read(file).matchAll(pattern), ([, version]) => version)
      .filter((version) => !current.includes(version))
      .map((version) => `${file}: ${version}`),
  );
}

test('pages, examples and comments give the pinned versions', () => {
  expect(stale(/(?:version: |@default |`)'(v[34]\.\d+\.\d+)'/g, [...ARGOCD_PATCHED, ARGO_WORKFLOWS_VERSION])).toEqual(
    [],
  );
  expect(stale(/chart: (?:localCharts .*)?\{ version: '(\d[\d.]+)' \}/g, [ARGOCD_CHART_VERSION])).toEqual([]);
});

test("Argo CD's default is patched, and the tables and CRDs are of its minor release", () => {
  const flags = JSON.parse(read('imports/data/argocd-flags.json'));
  const crds = /argo-cd\/(v[\d.]+)/.exec(read('cdk8s.yaml'))[1];
  expect([CATALOG.newest, flags.newest, minorOf(crds)]).toEqual(Array(3).fill(minorOf(ARGOCD_VERSION)));
  const patched = ARGOCD_PATCHED.find((release) => minorOf(release) === minorOf(ARGOCD_VERSION));
  expect(ARGOCD_VERSION.localeCompare(patched, 'en', { numeric: true })).toBeGreaterThanOrEqual(0);
});
