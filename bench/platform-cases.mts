// The cases on a real platform.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execute, remove, sideBySide, time, write, type Subject } from './measure.mts';
import type { Platform } from './platform.mts';
import { comparison, judge, row, seconds, table, times } from './report.mts';
import { commit, emptyCache, type Site } from './site.mts';

export const PLATFORM_COLUMNS = ['Case', 'argosmith', 'MB', 'flate', 'helmfile', 'As fast as the faster peer'];

type Case = (site: Site, platform: Platform) => void;

export const PLATFORM_CASES: Readonly<Record<string, Case>> = {
  manifest({ runs }, platform) {
    const { ours, flate, helmfile } = sideBySide(
      platform.subjects('manifest', (edit) => ({ edit })),
      runs,
    );
    comparison('After an edit to a manifest', ours, [flate, helmfile], 4);
  },

  values(site, platform) {
    const subjects = platform.subjects('values', (retention) => ({ retention, isTyped: true }));
    time(site.argosmith(write(subjects.ours.cwd, platform.forUs({})), 'types'), 0);
    const { ours, flate, helmfile } = sideBySide(subjects, site.runs);
    comparison(
      "After an edit to kube-prometheus-stack's values, with values and CRDs typed",
      ours,
      [flate, helmfile],
      2,
    );
  },

  cold(site, platform) {
    const subjects = platform.subjects('cold', () => ({}), true);
    const { cwd } = subjects.ours;
    time(subjects.ours, 0);
    commit(cwd);
    const clone = join(cwd, '..', 'clone');
    const cloneWithCache = (): void => {
      remove(clone);
      execute(['git', 'clone', '--quiet', cwd, clone], cwd);
      for (const kept of ['.argosmith/cache', '.argosmith/charts'])
        cpSync(join(cwd, kept), join(clone, kept), { recursive: true });
    };
    const check: Subject = { ...site.argosmith(cwd, 'check'), before: () => emptyCache(cwd) };
    const restored: Subject = { ...site.argosmith(clone, 'check'), before: cloneWithCache };
    const { flate, helmfile, ...our } = sideBySide({ check, ...subjects, restored }, site.runs);
    comparison('`synth` with an empty render cache', our.ours, [flate, helmfile], 1);
    comparison('`check` with an empty render cache', our.check, [flate, helmfile], 1);
    comparison(
      "A fresh clone's `check` with the restored cache, against the peers' empty one",
      our.restored,
      [flate, helmfile],
      2,
    );
  },

  diff(site, platform) {
    const cwd = site.project('diff', platform.forUs({ isBumped: true }));
    const synth = site.argosmith(cwd, 'synth');
    // The first leaves the later archives in place.
    for (const isBumped of [true, false]) {
      write(cwd, platform.forUs({ isBumped }));
      emptyCache(cwd);
      time(synth, 0);
    }
    commit(cwd);
    const [cache, kept] = [join(cwd, '.argosmith/cache'), join(cwd, '..', 'cache-before-bump')];
    cpSync(cache, kept, { recursive: true });
    const before = (): void => {
      execute(['git', 'checkout', '--quiet', '--', '.'], cwd);
      remove(cache);
      cpSync(kept, cache, { recursive: true });
      write(cwd, platform.forUs({ isBumped: true }));
    };
    const { diff, bump } = sideBySide(
      { diff: { ...site.argosmith(cwd, 'diff'), exitCode: 1, before }, bump: { ...synth, before } },
      site.runs,
    );
    row('`synth` of a four-chart bump, with its downloads', seconds(bump), bump.megabytes.toFixed(0), '', '', '');
    row(
      '`diff` of that bump',
      seconds(diff),
      diff.megabytes.toFixed(0),
      '',
      '',
      `${times(diff.ms / bump.ms)} that synth's time`,
    );
    judge('at most 1.5x', diff.ms <= 1.5 * bump.ms);
  },

  /** The peers take long here, so there is one counted round for every five. */
  clusters({ runs }, platform) {
    const subjects = platform.subjects('clusters', () => ({ clusters: 20 }), true);
    const { ours, flate, helmfile } = sideBySide(subjects, Math.ceil(runs / 5));
    comparison('Twenty clusters with their own host names, empty render cache', ours, [flate, helmfile], 3);
    judge('under 1 GB', ours.megabytes < 1024);
    const { cwd, command } = subjects.ours;
    const before = (edit: number): unknown => write(cwd, platform.forUs({ clusters: 20, edit }));
    const { warm } = sideBySide({ warm: { cwd, command, before } }, runs);
    row('The same after an edit to a manifest', seconds(warm), warm.megabytes.toFixed(0), '', '', '');
  },

  /** What the peers have no counterpart for. The cache is warm. */
  tools(site, platform) {
    table('Other commands on that platform', 'Command', 'argosmith', 'MB');
    const cwd = site.project('tools', platform.forUs({}));
    const pair = site.project('promotion', platform.forUs({ clusters: 2 }));
    const run = (...args: readonly string[]): Subject => site.argosmith(cwd, ...args);
    time(run('synth'), 0);
    commit(cwd);
    const withoutTypes = (): void => remove(cwd, 'imports');
    const timings = sideBySide<string>(
      {
        '`types`': run('types'),
        '`check`': { ...run('check'), before: withoutTypes },
        '`diff`, with no change': run('diff'),
        '`diff --from --to`, of two such clusters': {
          ...site.argosmith(pair, 'diff', '--from=c0', '--to=c1'),
          exitCode: 1,
        },
        '`cdk8s synth`': { cwd, command: [site.bin('cdk8s'), 'synth', '--no-check-upgrade'] },
        '`lint dist`': run('lint', 'dist'),
        '`graph`': run('graph'),
        '`outdated`, of nine charts': { ...run('outdated', ...platform.otherCharts), exitCode: 1 },
        '`update --latest --dry-run`, which moves four': {
          ...run('update', '--latest', '--dry-run', ...platform.otherCharts),
          exitCode: 1,
        },
      },
      Math.min(site.runs, 3),
    );
    for (const [name, timing] of Object.entries(timings)) row(name, seconds(timing), timing.megabytes.toFixed(0));
  },
};
