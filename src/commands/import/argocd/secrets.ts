// An Application in a cluster may hold values that git has never seen, from `argocd app set`, say.

import { mapLeaves, type Data, type FieldPath } from '../../../base/data';
import { parseYaml } from '../../../base/yaml/read';
import { isSecretAt } from '../scrub';
import { ownMetadataOf } from './metadata';
import { nameOf, specOf, type Entry } from './model';
import type { SourceContext } from './sources';

type Context = Pick<SourceContext, 'entry' | 'checkout' | 'stash'>;

/** A secret that git has already stays as it is, since hiding it now would change the render and protect nothing. */
export function withNewSecretsStored(data: Data, context: Context): Data {
  return mapLeaves(data, (leaf, path) =>
    isNewSecret(data, leaf, path, context)
      ? context.stash.keep(String(leaf), `${nameOf(context.entry)}/${path.slice(1).join('.')}`)
      : leaf,
  ) as Data;
}

export function holdsNewSecret(data: Data, context: Context): boolean {
  let isFound = false;
  mapLeaves(data, (leaf, path) => (isFound ||= isNewSecret(data, leaf, path, context)));
  return isFound;
}

/** All that main.ts would hold of an entry, with Helm's values as data, so that their keys can be told. */
export function withParsedValues(entry: Entry): Data {
  const { labels, annotations } = ownMetadataOf(entry.object);
  const spec = mapLeaves(specOf(entry), (leaf, path) => {
    if (path.slice(-2).join('.') !== 'helm.values') return leaf;
    try {
      return parseYaml(String(leaf), 'helm.values', { duplicateKeys: true }).map(({ value }) => value);
    } catch {
      return leaf;
    }
  });
  return { labels, annotations, spec };
}

function isNewSecret(data: Data, leaf: unknown, path: FieldPath, { entry, checkout, stash }: Context): boolean {
  return !entry.isCommitted && isSecretAt(data, path, stash) && !checkout.holdsText(String(leaf));
}
