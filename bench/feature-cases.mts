// Each command and feature at two sizes, to show how its cost grows.

import { join } from 'node:path';
import { execute, remove, sideBySide, time, write, type Subject } from './measure.mts';
import { row, seconds, table, times } from './report.mts';
import { GIT_URL, commit, emptyCache, type Site } from './site.mts';
import { applications, chartsMain, crdBundle, secretsMain, terraformState } from './workloads.mts';

const COUNTS = [100, 1000];

/** A row for each subject that `subjectsOf` gives for the two counts. */
function growth(site: Site, subjectsOf: (count: number) => Record<string, Subject>): void {
  const [small, large] = COUNTS.map((count) => sideBySide(subjectsOf(count), Math.min(site.runs, 3)));
  for (const name of Object.keys(small))
    row(name, seconds(small[name]), seconds(large[name]), times(large[name].ms / small[name].ms));
}

function commandsOn(site: Site, count: number): Record<string, Subject> {
  const cwd = site.project(`commands-${count}`, { 'main.ts': chartsMain(count) });
  const run = (edit: number, ...args: readonly string[]): Subject => ({
    ...site.argosmith(cwd, ...args),
    before: () => {
      write(cwd, { 'main.ts': chartsMain(count, { edit }) });
      emptyCache(cwd);
    },
  });
  time(run(0, 'synth'), 0);
  commit(cwd);
  return {
    '`synth`': run(0, 'synth'),
    '`check`': run(0, 'check'),
    '`lint`': run(0, 'lint', 'dist'),
    '`diff`': { ...run(1, 'diff'), exitCode: 1 },
    '`graph`': run(0, 'graph'),
    '`import terraform`': terraformImport(site, count),
    '`import argocd`': argoCdImport(site, count),
  };
}

function terraformImport(site: Site, count: number): Subject {
  const state = join(site.repository(`state-${count}`, { 'state.json': terraformState(count) }), 'state.json');
  const target = join(state, '../..', `import-${count}`);
  const before = (): void => {
    remove(target);
    write(target, { 'package.json': '{}' });
  };
  return { ...site.argosmith(target, 'import', 'terraform', state, '--no-install'), before };
}

function argoCdImport(site: Site, count: number): Subject {
  const cwd = site.repository(`applications-${count}`, applications(count));
  commit(cwd);
  const before = (): unknown => execute(['git', 'clean', '-qxfd'], cwd);
  return { ...site.argosmith(cwd, 'import', 'argocd', 'apps', `--repo=${GIT_URL}`, '--no-install'), before };
}

function synthsOfSecrets(site: Site, count: number): Record<string, Subject> {
  const subjects = [false, true].flatMap((isSealed) => {
    const delivery = isSealed ? 'sealed' : 'local';
    const cwd = site.project(`secrets-${delivery}-${count}`, {
      'main.ts': secretsMain(count, site.recipient, isSealed),
    });
    const forget = (): void => ['dist', 'argosmith.secrets'].forEach((path) => remove(cwd, path));
    return [
      [`Generated secrets, ${delivery}: the first \`synth\``, { ...site.argosmith(cwd, 'synth'), before: forget }],
      [`Generated secrets, ${delivery}: a later one`, site.argosmith(cwd, 'synth')],
      [
        `Generated secrets, ${delivery}: \`secret rotate\` of one`,
        site.argosmith(cwd, 'secret', 'rotate', 'shop/s0/password'),
      ],
    ];
  });
  return Object.fromEntries(subjects) as Record<string, Subject>;
}

function synthsOfCrds(site: Site, count: number): Record<string, Subject> {
  const cwd = site.project(`crds-${count}`, crdBundle(count));
  return {
    'CRDs of 8 kB in one manifest: `synth` with an empty cache': {
      ...site.argosmith(cwd, 'synth'),
      before: () => emptyCache(cwd),
    },
    'CRDs of 8 kB in one manifest: a later one': site.argosmith(cwd, 'synth'),
  };
}

export const FEATURE_CASES: Readonly<Record<string, (site: Site) => void>> = {
  commands(site) {
    table('Commands', 'Command', '1,000 objects', '10,000 objects', 'Growth');
    growth(site, (count) => commandsOn(site, count));
  },

  inputs(site) {
    table('Secrets and CRDs', 'Case', '100', '1,000', 'Growth');
    growth(site, (count) => ({ ...synthsOfSecrets(site, count), ...synthsOfCrds(site, count) }));
  },
};
