// What the Argo CD rules read.

import { groupBy } from '../../base/data';
import type { PlannedFile } from '../../model/files';
import type { Field } from '../field';
import type { Inventory } from '../inventory';

export const APPLICATION = 'Application.argoproj.io';
export const SECRET_TYPE = 'argocd.argoproj.io/secret-type';

/** The specs of Applications, and those in the templates of ApplicationSets. */
export function applicationSpecs(inventory: Inventory): Field[] {
  return [
    ...inventory.all(APPLICATION).flatMap((root) => root.select('spec')),
    ...inventory.all('ApplicationSet.argoproj.io').flatMap((root) => root.select('spec.template.spec')),
  ].filter(({ resource }) => !resource.sealed);
}

/** As in Argo CD, `sources` wins over `source`. */
export function sourcesOf(spec: Field): Field[] {
  if (spec.get('sourceHydrator').isSet) return spec.select('sourceHydrator.drySource');
  return spec.select(spec.get('sources').isBlank ? 'source' : 'sources[]');
}

/** An ApplicationSet fills it in, so its value is not known here. */
export function isTemplated({ text }: Field): boolean {
  return text.includes('{{');
}

/** One `repoURL` field for each distinct URL. The Applications that we generate all have the same. */
export function oncePerUrl(sources: readonly Field[]): Field[] {
  const urls = sources.map((source) => source.get('repoURL')).filter((url) => url.text && !isTemplated(url));
  return [...groupBy(urls, ({ text }) => text).values()].map(([first]) => first);
}

/** The files that each generated Application follows. */
export function filesByOwner({ input }: Inventory): Map<string | undefined, PlannedFile[]> {
  return groupBy(input.app?.files ?? [], ({ owner }) => owner);
}

export function secretsOfType(inventory: Inventory, ...types: string[]): Field[] {
  return inventory.all('Secret').filter((secret) => types.includes(secretTypeOf(secret).text));
}

export function secretTypeOf(secret: Field): Field {
  return secret.get('metadata.labels').entry(SECRET_TYPE);
}

/** The one of Argo CD's servers and controllers that a container runs. */
export function programOf(container: Field): string | undefined {
  const [command] = container.get(container.get('command').isBlank ? 'args' : 'command').items;
  return /(?:^|\/)(argocd-(?:server|repo-server|application-controller|applicationset-controller))$/.exec(
    command?.text ?? '',
  )?.[1];
}

/** The data of Argo CD's ConfigMaps of this name. */
export function settingsIn(objects: readonly Field[], name: string): Field[] {
  return objects
    .filter(({ resource: { object } }) => object.kind === 'ConfigMap' && object.metadata.name === name)
    .map((root) => root.get('data'));
}
