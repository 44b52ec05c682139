// A Helm source as a HelmRelease.

import { compareText, getPath, isRecord, mapLeaves, type Data } from '../../../base/data';
import { parseYaml } from '../../../base/yaml/read';
import { matchesGlob } from '../../../checks/argocd/matching';
import type { ChartSource } from '../../../model/release';
import { withoutCredentials } from '../../init/git';
import { unlessEmpty } from '../statements';
import type { Piece } from '../trial';
import { Unconvertible } from '../unconvertible';
import { listAt, mapAt, mapsAt, nameOf, sourcesOf, specOf, textAt } from './model';
import { withNewSecretsStored } from './secrets';
import type { SourceContext } from './sources';

/** `path` is that of a chart in the checkout. */
export function helmPiece(context: SourceContext, path?: string): Piece {
  const { entry, source, checkout, substitute } = context;
  const helm = mapAt(source, 'helm');
  for (const field of ['fileParameters', 'kubeVersion', 'apiVersions', 'skipSchemaValidation']) {
    if (helm[field] && String(helm[field])) throw new Unconvertible(`helm.${field} has no counterpart`);
  }
  if (helm.namespace && helm.namespace !== textAt(specOf(entry), 'destination', 'namespace'))
    throw new Unconvertible("helm.namespace is not its destination's");

  const set = mapsAt(helm, 'parameters').map((parameter) => {
    const value = substitute(textAt(parameter, 'value'));
    return {
      name: textAt(parameter, 'name'),
      value: /^\{.*\}$/s.test(value) ? value : value.replace(/(?<!\\),/g, '\\,'),
      type: parameter.forceString ? 'string' : undefined,
    };
  });
  const { values, set: safeSet } = withNewSecretsStored({ values: valuesOf(helm), set }, context);
  const props = {
    chart: path === undefined ? remoteChartOf(source) : { path: checkout.fromProject(path) },
    releaseName: textAt(helm, 'releaseName') || nameOf(entry),
    valuesFiles: unlessEmpty(valuesFilesOf(context, path).map((file) => checkout.fromProject(file))),
    values: unlessEmpty(values as Data),
    set: unlessEmpty(safeSet as Data[]),
    skipCrds: helm.skipCrds === true || undefined,
  };
  return { className: 'HelmRelease', props, removed: [] };
}

/** `valuesObject` takes the place of `values`. */
function valuesOf(helm: Data): Data {
  const parsed = (): unknown => parseYaml(textAt(helm, 'values'), 'helm.values', { duplicateKeys: true })[0]?.value;
  const values = isRecord(helm.valuesObject) ? helm.valuesObject : (parsed() ?? {});
  if (!isRecord(values)) throw new Unconvertible('helm.values is not a map');
  // helm reads every number of a values file as a float.
  return mapLeaves(values, (leaf) => (typeof leaf === 'bigint' ? Number(leaf) : leaf)) as Data;
}

/** Argo CD takes a Helm repository without a scheme for an OCI registry, and an `oci://` URL for the chart itself. */
function remoteChartOf(source: Data): ChartSource {
  const url = withoutCredentials(textAt(source, 'repoURL')).replace(/\/+$/, '');
  const version = textAt(source, 'targetRevision').replace(/^(HEAD)?$/, '*');
  const [, registry, name] = /^(oci:\/\/.*)\/([^/]+)$/.exec(url) ?? [];
  if (registry) return { repo: registry, name, version };
  const [, folder = '', chart] = /^(.*\/)?(.*)$/.exec(textAt(source, 'chart')) as string[];
  return { repo: `${url.includes('://') ? '' : 'oci://'}${url}/${folder}`.slice(0, -1), name: chart, version };
}

/** From the top of the checkout. A file that is named keeps its place even if a pattern matches it too. */
function valuesFilesOf(context: SourceContext, chartPath: string | undefined): string[] {
  const { source, checkout } = context;
  const paths = listAt(source, 'helm', 'valueFiles').flatMap(
    (name) => valuesFileOf(String(name), chartPath, context) ?? [],
  );
  const files = paths.flatMap((path) => {
    const found = /[*?[]/.test(path)
      ? checkout.files.filter((file) => matchesGlob(path.replace('**/', '{,**/}'), file, '/')).sort(compareText)
      : [path].filter((file) => checkout.has(file));
    if (found.length === 0 && !getPath(source, ['helm', 'ignoreMissingValueFiles']))
      throw new Unconvertible(`the checkout has no ${path}`);
    return found.filter((file) => file === path || !paths.includes(file));
  });
  return [...new Set(files)];
}

/** Undefined for a remote chart's own defaults. */
function valuesFileOf(name: string, chartPath: string | undefined, context: SourceContext): string | undefined {
  const { entry, checkout, substitute } = context;
  const [first, ...rest] = name.split('/');
  const referred = sourcesOf(specOf(entry)).find(({ ref }) => ref && `$${ref}` === first);
  if (referred) {
    checkout.mustHold(textAt(referred, 'repoURL'), textAt(referred, 'targetRevision'));
    return checkout.pathOf(substitute(rest.join('/')));
  }
  if (name.includes('://')) throw new Unconvertible('it takes values from a URL');
  if (chartPath !== undefined) return checkout.pathOf(name.startsWith('/') ? '.' : chartPath, substitute(name));
  if (/^(\.\/)?values\.yaml$/.test(name)) return undefined;
  throw new Unconvertible(`it takes values from ${name} inside the chart`);
}
