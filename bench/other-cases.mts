// The cases with one chart, with Kustomize, and with many objects.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, sideBySide, write, type Subject } from './measure.mts';
import { comparison, row, table, times } from './report.mts';
import { REPO, emptyCache, type Site } from './site.mts';
import { chartsMain, kustomizations } from './workloads.mts';

const OVERLAYS = 20;

/** The project of `init`, with an edit that leaves Helm's values alone. */
function oneChart({ mainOfInit }: Site, edit: number): string {
  return mainOfInit.replace("controller: 'traefik'", `$&, annotations: { edit: '${edit}' }`);
}

function synthOf(site: Site, name: string, mainOf: (round: number) => string): Subject {
  const cwd = site.project(name, {});
  return { ...site.argosmith(cwd, 'synth'), before: (round) => write(cwd, { 'main.ts': mainOf(round) }) };
}

async function watched(site: Site): Promise<number> {
  const cwd = site.project('watch', { 'main.ts': oneChart(site, 0) });
  const watcher = spawn(site.bin('argosmith'), ['synth', '--watch'], { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const written = async (): Promise<void> => {
    const signal = AbortSignal.timeout(60_000);
    while (!/objects/.test(String(await once(watcher.stdout, 'data', { signal }))));
  };
  const samples: number[] = [];
  try {
    await written();
    for (let edit = 1; edit <= site.runs; edit++) {
      await sleep(500);
      const start = performance.now();
      write(cwd, { 'main.ts': oneChart(site, edit) });
      await written();
      samples.push(performance.now() - start);
    }
  } finally {
    watcher.kill();
  }
  return median(samples);
}

function overlays(site: Site, merges: boolean): void {
  const [warm, cold] = ['kustomize', 'kustomize-cold'].map((name) =>
    site.project(`${name}-${merges}`, kustomizations(OVERLAYS, merges)),
  );
  const editOverlay = (edit: number): void => {
    const file = 'overlays/team-0/kustomization.yaml';
    write(warm, { [file]: kustomizations(OVERLAYS, merges, edit)[file] });
  };
  const { edited, synth, check, peer } = sideBySide(
    {
      edited: { ...site.argosmith(warm, 'synth'), before: editOverlay },
      synth: { ...site.argosmith(cold, 'synth'), before: () => emptyCache(cold) },
      check: { ...site.argosmith(cold, 'check'), before: () => emptyCache(cold) },
      peer: { cwd: cold, command: ['sh', '-ec', 'for each in overlays/*; do kustomize build "$each"; done'] },
    },
    site.runs,
  );
  const kind = merges ? 'With a strategic merge patch' : 'JSON patches only';
  comparison(`${kind}: after an edit to one overlay`, edited, [peer], 4);
  comparison(`${kind}: \`synth\` with an empty cache`, synth, [peer], 1);
  comparison(`${kind}: \`check\` with an empty cache`, check, [peer], 1);
}

export const OTHER_CASES: Readonly<Record<string, (site: Site) => void | Promise<void>>> = {
  async chart(site) {
    table('One chart', 'Case', 'argosmith', 'MB', 'helmfile', 'As fast');
    const values = [{ global: { domain: 'argocd.localhost' }, server: { ingress: { enabled: true } } }];
    const release = { name: 'argocd', namespace: 'argocd', chart: join(site.charts, 'argo-cd-10.1.1'), values };
    const peer = site.repository('chart-helmfile', { 'helmfile.yaml': `releases: [${JSON.stringify(release)}]` });
    const { edited, unchanged, helmfile } = sideBySide(
      {
        edited: synthOf(site, 'chart', (edit) => oneChart(site, edit)),
        unchanged: synthOf(site, 'chart-unchanged', () => oneChart(site, 0)),
        helmfile: { cwd: peer, command: ['helmfile', 'template', '--skip-deps', '--include-crds'] },
      },
      site.runs,
    );
    comparison('After an edit to main.ts, set up as `init` does', edited, [helmfile], 2);
    comparison('With main.ts as it was, so without the type check', unchanged, [helmfile]);
    const ms = await watched(site);
    row('`--watch`, from the save to `dist/` written', (ms / 1000).toFixed(2), '', '', times(helmfile.ms / ms));
  },

  kustomize(site) {
    table('Twenty Kustomizations', 'Case', 'argosmith', 'MB', '`kustomize build` of each', 'As fast');
    for (const merges of [true, false]) overlays(site, merges);
  },

  objects(site) {
    table('Many objects', 'Case', 'argosmith', 'MB', 'Stock cdk8s', 'As fast');
    const stock = site.repository('stock', {
      'main.ts': chartsMain(1000, { isStock: true }),
      'cdk8s.yaml': `app: ${join(REPO, 'node_modules/.bin/tsx')} main.ts\n`,
    });
    const { ours, cdk8s } = sideBySide(
      {
        ours: synthOf(site, 'objects', (edit) => chartsMain(1000, { edit })),
        cdk8s: { cwd: stock, command: [site.bin('cdk8s'), 'synth', '--no-check-upgrade'] },
      },
      Math.min(site.runs, 3),
    );
    comparison('1,000 charts of ten objects, after an edit', ours, [cdk8s]);
  },
};
