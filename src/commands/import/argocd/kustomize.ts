// A Kustomize source as a Kustomization. Argo CD runs `kustomize edit` for each of its options.

import { mapLeaves, type Data } from '../../../base/data';
import { unlessEmpty } from '../statements';
import type { Piece } from '../trial';
import { Unconvertible } from '../unconvertible';
import { listAt, mapAt, mapsAt } from './model';
import { holdsNewSecret } from './secrets';
import type { SourceContext } from './sources';

/** `folder` is its path in the checkout, unless it is remote. */
export function kustomizePiece(context: SourceContext, path: string, folder?: string): Piece {
  const { source, checkout, substitute } = context;
  const options = mapAt(source, 'kustomize');
  for (const field of ['version', 'kubeVersion', 'apiVersions']) {
    if (options[field] && String(options[field])) throw new Unconvertible(`kustomize.${field} has no counterpart`);
  }
  const substituted = (field: string): Data | undefined =>
    unlessEmpty(mapLeaves(mapAt(options, field), (leaf) => substitute(String(leaf))) as Data);
  const labels = substituted('commonLabels');
  const isThere = (component: unknown): boolean =>
    !options.ignoreMissingComponents ||
    folder === undefined ||
    checkout.has(checkout.pathOf(folder, String(component)));
  const edit = {
    namePrefix: options.namePrefix || undefined,
    nameSuffix: options.nameSuffix || undefined,
    namespace: options.namespace || undefined,
    images: unlessEmpty(listAt(options, 'images').map((image) => imageOf(substitute(String(image))))),
    replicas: unlessEmpty(mapsAt(options, 'replicas').map(({ name, count }) => ({ name, count: Number(count) }))),
    ...(labels && options.labelWithoutSelector
      ? { labels: [{ pairs: labels, includeTemplates: options.labelIncludeTemplates || undefined }] }
      : { commonLabels: labels }),
    commonAnnotations: options.commonAnnotationsEnvsubst
      ? substituted('commonAnnotations')
      : unlessEmpty(mapAt(options, 'commonAnnotations')),
    patches: unlessEmpty(mapsAt(options, 'patches')),
    components: unlessEmpty(listAt(options, 'components').filter(isThere)),
  };
  if (holdsNewSecret(edit, context)) throw new Unconvertible('its Kustomize options hold a secret');
  return { className: 'Kustomization', props: { path, edit: unlessEmpty(edit) }, removed: [] };
}

/** `[name=]image[:tag][@digest]` */
function imageOf(text: string): Data {
  const [, name, image, newTag, digest] = /^(?:([^=]*)=)?(.*?)(?::([^:/@]+))?(?:@(.+))?$/s.exec(text) as string[];
  if ([image, newTag, digest].includes('*')) throw new Unconvertible('an image keeps a part of its own with *');
  return {
    name: name?.replace(/(:[^:/]+|@.*)$/, '') ?? image,
    newName: name === undefined ? undefined : image,
    newTag,
    digest,
  };
}
