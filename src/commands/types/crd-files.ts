// imports/crds/: one module for each API group. Where clusters differ in a group, each gets a module of its own too.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy, isRecord, type Data } from '../../base/data';
import { isCrd } from '../../model/object';
import { digestOfSpec } from '../../model/parts';
import type { ClusterModel } from '../../model/units';
import type { CrdModule } from './crd-module';
import { CRDS_FOLDER } from './folders';
import { isStale, leftOver, stampOf, stampsIn, type Changes, type Generated } from './generated';

/** The CRDs of one API group in one cluster. */
interface Group {
  readonly name: string;
  readonly cluster?: string;
  readonly specs: readonly Data[];
  readonly stamp: string;
}

/** Takes every cluster of the app. With `all`, current files are made again too. */
export function crdChanges(rootDir: string, clusters: readonly ClusterModel[], all = false): Changes {
  const folder = join(rootDir, CRDS_FOLDER);
  const wanted = [...groupBy(clusters.flatMap(groupsOf), ({ name }) => name)].flatMap(([name, groups]) => {
    const distinct = [...groupBy(groups, ({ stamp }) => stamp).values()].map(([first]) => first);
    const named = groups.filter(({ cluster }) => cluster);
    // Once there, they stay, since the program may import them.
    const isSplit = distinct.length > 1 || named.some((group) => existsSync(`${ownBase(rootDir, group)}.ts`));
    const ofClusters = (isSplit ? named : []).flatMap((group): Generated[] => {
      const base = ownBase(rootDir, group);
      const twin = distinct.find(({ stamp }) => stamp === group.stamp) as Group;
      if (twin === group || !twin.cluster) return filesOf(base, [group]);
      const text = `export * from ${JSON.stringify(`../${twin.cluster}/${name}.js`)};\n`;
      return [{ file: `${base}.ts`, stamps: [group.stamp, stampOf(text)], make: () => text }];
    });
    return [...filesOf(join(folder, name), distinct), ...ofClusters];
  });
  // Without a module that it imports, main.ts could not run to bring that module back.
  const isImported = (file: string): boolean => file.replace(/\.types\.d\.ts$/, '.ts') in require.cache;
  return {
    write: all ? wanted : wanted.filter(isStale),
    remove: leftOver(folder, wanted).filter((file) => !isImported(file)),
  };
}

/** Whether the modules were made with this cluster's CRDs as they are now. */
export function coversCluster(rootDir: string, cluster: ClusterModel): boolean {
  return groupsOf(cluster).every((group) => {
    const shared = stampsIn(join(rootDir, CRDS_FOLDER, `${group.name}.ts`));
    const own = stampsIn(`${ownBase(rootDir, group)}.ts`) ?? shared;
    return shared?.includes(group.stamp) && own?.includes(group.stamp);
  });
}

function ownBase(rootDir: string, { cluster = '', name }: Group): string {
  return join(rootDir, CRDS_FOLDER, cluster, name);
}

function groupsOf({ knownCrds, units, settings }: ClusterModel): Group[] {
  const objects = [...knownCrds, ...units.flatMap(({ resources }) => resources)].map(({ object }) => object);
  const specs = objects
    .filter(isCrd)
    .map(({ spec }) => spec)
    .filter(isRecord);
  const named = [...groupBy(specs, ({ group }) => String(group))].filter(([name]) => /^[a-z\d][a-z\d.-]*$/.test(name));
  return named.map(([name, own]) => ({
    name,
    cluster: settings.name,
    specs: own,
    stamp: stampOf(...new Set(own.map(digestOfSpec).sort())),
  }));
}

/** The types stand apart from the classes, as declarations, which are neither run nor checked. */
function filesOf(base: string, groups: readonly Group[]): Generated[] {
  let made: CrdModule | undefined;
  const module = (): CrdModule =>
    (made ??= (require('./crd-module') as typeof import('./crd-module')).crdModule(
      groups.flatMap(({ specs }) => specs),
    ));
  const stamps = groups.map(({ stamp }) => stamp).sort();
  const types = `'./${groups[0].name}.types.js'`;
  const classes = (): string => `import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import type {\n${module()
    .names.map((name) => `  ${name}Props,\n`)
    .join('')}} from ${types};

export type * from ${types};

${module().classes}`;
  return [
    {
      file: `${base}.types.d.ts`,
      stamps,
      make: () => `import type { ApiObjectMetadata } from 'cdk8s';\n\n${module().types}`,
    },
    { file: `${base}.ts`, stamps, make: classes },
  ];
}
