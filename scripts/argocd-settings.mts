// Writes imports/data/argocd-settings.json: the keys of Argo CD's ConfigMaps, the versions that read each, and the
// fields that the newest version added to the CRDs. charts/argocd/catalog.ts describes the format.
//   npx tsx scripts/argocd-settings.mts CLONE    CLONE is a git clone of argoproj/argo-cd, with its tags

import { writeFileSync } from 'node:fs';
import { load, loadAll } from 'js-yaml';
import { OLDEST, captures, releases, tableText, type Release, type Span } from './argocd-releases.mts';

const WORKLOADS = {
  server: 'argocd-server',
  repoServer: 'argocd-repo-server',
  controller: 'argocd-application-controller',
  applicationSet: 'argocd-applicationset-controller',
};

interface Variable {
  readonly name: string;
  readonly valueFrom?: { readonly configMapKeyRef?: { readonly name: string; readonly key: string } };
}

interface Workload {
  readonly metadata: { readonly name: string };
  readonly spec?: { readonly template?: { readonly spec: { readonly containers: { readonly env?: Variable[] }[] } } };
}

interface Schema {
  readonly properties?: Record<string, Schema>;
  readonly items?: Schema;
}

/** Each key of a ConfigMap that a workload takes into a variable, with that variable. */
function variablesOf(workload: Workload | undefined, configMap: string): [key: string, variable: string][] {
  const variables = workload?.spec?.template?.spec.containers[0].env ?? [];
  return variables.flatMap(({ name, valueFrom }) => {
    const reference = valueFrom?.configMapKeyRef;
    return reference?.name === configMap ? [[reference.key, name]] : [];
  });
}

/** The keys that the settings package looks up in argocd-cm, by a constant or through a function that is given one. */
function keysInSource(release: Release): string[] {
  const source = ['settings', 'accounts'].map((name) => release.read(`util/settings/${name}.go`)).join('\n');
  const named = new Set([
    ...captures(source, /(?:CM|cm)\.Data\[(\w+)\]/g),
    ...captures(source, /\b(\w+DeepLinks) +=/g),
  ]);
  const constants = Array.from(source.matchAll(/^\s+(\w+) += "([^"]+)"$/gm));
  return [
    ...constants.filter(([, name]) => named.has(name)).map(([, , key]) => key),
    ...captures(source, /ApplicationSourceType\w+: +"([\w.]+)"/g),
  ];
}

/** Every field of the CRDs, as `parent.name`. */
function crdFields(release: Release): Set<string> {
  const below = ({ properties = {}, items }: Schema, parent: string): string[] => [
    ...Object.entries(properties).flatMap(([name, schema]) => [`${parent}.${name}`, ...below(schema, name)]),
    ...(items ? below(items, parent) : []),
  ];
  const files = release.list('manifests/crds').filter((file) => file.endsWith('-crd.yaml'));
  const crds = files.map((file) => load(release.read(file))) as {
    spec: { versions: { schema: { openAPIV3Schema: Schema } }[] };
  }[];
  return new Set(crds.flatMap(({ spec }) => below(spec.versions[0].schema.openAPIV3Schema, '')));
}

/** How the programs parse each variable that is not text. One that they cannot parse gets its default. */
function typesOf(release: Release): Map<string, string> {
  const constants = new Map(
    Array.from(release.grep('= "[A-Z_0-9]+"').matchAll(/(\w+) += "(\w+)"/g), ([, name, value]) => [name, value]),
  );
  const calls = release
    .grep('Parse[A-Za-z0-9]+FromEnv')
    .matchAll(/Parse(Bool|Duration|Float|Int|Num)\d*FromEnv\((?:"(\w+)"|(?:\w+\.)?(\w+),)/g);
  const names: Record<string, string> = { Bool: 'boolean', Duration: 'duration', Float: 'number' };
  return new Map(
    Array.from(calls, ([, type, literal, constant]) => [literal ?? constants.get(constant), names[type] ?? 'integer']),
  );
}

const all = releases();
const settings = new Map<string, Span>();
const params = Object.entries(WORKLOADS).map(([program, name]) => ({
  program,
  name,
  keys: new Map<string, [...Span, variable: string]>(),
}));
for (const release of all) {
  const { version } = release;
  const objects = loadAll(release.read('manifests/namespace-install.yaml')) as Workload[];
  const workloads = objects.filter(({ spec }) => spec?.template);
  const inVariables = workloads.flatMap((workload) => variablesOf(workload, 'argocd-cm')).map(([key]) => key);
  for (const key of [...keysInSource(release), ...inVariables])
    settings.set(key, [settings.get(key)?.[0] ?? version, version]);
  for (const { name, keys } of params) {
    const workload = workloads.find(({ metadata }) => metadata.name === name);
    for (const [key, variable] of variablesOf(workload, 'argocd-cmd-params-cm'))
      keys.set(key, [keys.get(key)?.[0] ?? version, version, variable]);
  }
}

const [before, newest] = all.slice(-2).map(crdFields);
const types = typesOf(all[all.length - 1]);
const paramTypes = params
  .flatMap(({ keys }) => [...keys])
  .flatMap(([key, [, , variable]]) => (types.has(variable) ? [[key, types.get(variable)] as const] : []));
const parts = [
  `"oldest":${OLDEST},"newest":${all.at(-1)?.version}`,
  `"newFields":${JSON.stringify([...newest].filter((field) => !before.has(field)).sort())}`,
  `"settings":${tableText(settings)}`,
  `"paramTypes":${tableText(new Map(paramTypes))}`,
  `"params":{\n${params.map(({ program, keys }) => `"${program}":${tableText(keys)}`).join(',\n')}\n}`,
];
writeFileSync(new URL('../imports/data/argocd-settings.json', import.meta.url), `{${parts.join(',\n')}}\n`);
