// imports/values/: one file for each chart, in each version that main.ts names.

import { basename, join } from 'node:path';
import { groupBy } from '../../../base/data';
import { shortHash } from '../../../base/hash';
import { declarationOf } from '../../../constructs/declarations';
import type { GitOpsApp } from '../../../constructs/gitops-app';
import { GitOpsChart } from '../../../constructs/gitops-chart';
import type { Program } from '../../../model/program';
import type { ReleaseRequest } from '../../../model/release';
import { loadChart } from '../../../sources/helm/chart/files';
import { snippetsIn } from '../../../sources/helm/chart/snippets';
import { ChartSources } from '../../../sources/helm/source/sources';
import { Lock } from '../../../sources/lock/lock';
import { VALUES_FOLDER } from '../folders';
import { isStale, leftOver, stampOf, type Changes, type Generated } from '../generated';

/** With `all`, current files are made again too. */
export function valuesChanges(app: GitOpsApp, program: Program, all = false): Changes {
  const folder = join(program.workspace.rootDir, VALUES_FOLDER);
  const releases = program.clusters.flatMap(({ charts }) => charts).flatMap(({ release }) => release ?? []);
  const sources = new ChartSources(new Lock(program.workspace, program.trialPins), releases);
  // The program may be one cluster, while a file serves them all.
  const everywhere = groupBy(
    app.node.findAll().flatMap((chart) => (chart instanceof GitOpsChart && declarationOf(chart).release) || []),
    keyOf,
  );
  const wanted = [...groupBy(releases, keyOf)].map(([key, [release]]): Generated => {
    const snippets = keysReadBy((everywhere.get(key) ?? []).map(({ user }) => user.values));
    const make = (): string => {
      const { valuesModule, valuesShape } = require('./module') as typeof import('./module');
      return valuesModule(valuesShape(loadChart(sources.locationsOf([release])[0]).files, snippets), key);
    };
    return { file: join(folder, fileNameOf(release)), stamps: [stampOf(sources.digestOf(release), ...snippets)], make };
  });
  return { write: all ? wanted : wanted.filter(isStale), remove: program.isWhole ? leftOver(folder, wanted) : [] };
}

/** As `ChartValues` has it. */
function keyOf({ chart }: ReleaseRequest): string {
  return 'path' in chart ? chart.path : `${chart.repo} ${chart.name} ${chart.version}`;
}

/** It depends on no other release, so that branches which add charts merge. */
function fileNameOf(release: ReleaseRequest): string {
  const { chart } = release;
  const name = 'path' in chart ? basename(chart.path) : `${chart.name} ${chart.version}`;
  return `${[...(name.match(/\w[\w.]*/g) ?? []), shortHash(keyOf(release)).slice(0, 6)].join('-')}.d.ts`;
}

/** A template in the user's values makes the keys that it names live. These templates read just those keys. */
export function keysReadBy(values: unknown): string[] {
  const paths = snippetsIn(values).flatMap((snippet) => snippet.match(/\.Values(\.\w+)+/g) ?? []);
  return [...new Set(paths)].sort().map((path) => `{{ toYaml ${path} }}`);
}
