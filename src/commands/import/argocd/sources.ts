// The constructs that make what an Application's sources make.

import { isRecord, deepMerge, type Data } from '../../../base/data';
import { readTextFile } from '../../../base/files';
import { parseYaml } from '../../../base/yaml/read';
import { IN_CLUSTER } from '../../../model/application-spec';
import { KUSTOMIZATION_FILES } from '../../../model/kustomization';
import { withoutCredentials } from '../../init/git';
import type { Stash } from '../stash';
import type { Piece } from '../trial';
import { Unconvertible } from '../unconvertible';
import type { Checkout } from './checkout';
import { directoryPiece } from './directory';
import type { Surroundings } from './discover';
import { helmPiece } from './helm';
import { kustomizePiece } from './kustomize';
import { mapAt, nameOf, sourcesOf, specOf, textAt, type Entry } from './model';

/** What converting one source needs. */
export interface SourceContext {
  readonly entry: Entry;
  readonly source: Data;
  readonly checkout: Checkout;
  readonly stash: Stash;
  /** Puts in Argo CD's build environment, such as `$ARGOCD_APP_NAME`. */
  substitute(text: string): string;
}

/** What a tag or commit looks like. A branch of another repository is meant to be followed, so it is not pinned. */
const FIXED_REVISION = /^(?:[\w/-]*[/-])?v?\d+\.\d+[\w.+-]*$|^[\da-f]{40}$/;

export function piecesOf(entry: Entry, { checkout, stash, inCluster }: Surroundings): Piece[] {
  const spec = specOf(entry);
  const cluster = textAt(spec, 'destination', 'server') || textAt(spec, 'destination', 'name');
  if (!isInCluster(spec) && cluster !== inCluster)
    throw new Unconvertible(`it deploys to the cluster ${cluster}; if Argo CD runs there, add --in-cluster ${cluster}`);
  if (spec.sourceHydrator) throw new Unconvertible('it uses the source hydrator');
  if (Object.keys(entry.object.metadata.annotations ?? {}).some((key) => key.startsWith('argocd-image-updater.')))
    throw new Unconvertible('Argo CD Image Updater changes its source');
  const sources = sourcesOf(spec).filter(({ ref, path, chart }) => !ref || path || chart);
  if (sources.length === 0) throw new Unconvertible('it has no source');
  const namespace = textAt(spec, 'destination', 'namespace') || undefined;
  return sources.flatMap((source) => {
    const piece = pieceOf({ entry, source, checkout, stash, substitute: (text) => substitute(text, entry, source) });
    return piece ? { ...piece, props: { ...piece.props, namespace } } : [];
  });
}

export function isInCluster(spec: Data): boolean {
  const [server, name] = ['server', 'name'].map((field) => textAt(spec, 'destination', field));
  return server ? server.replace(/(\.cluster\.local)?(:443)?\/?$/, '') === IN_CLUSTER : name === 'in-cluster';
}

/** Undefined for a folder without objects. */
function pieceOf(given: SourceContext): Piece | undefined {
  const { source, checkout } = given;
  const [url, revision] = [textAt(source, 'repoURL'), textAt(source, 'targetRevision')];
  if (source.plugin) throw new Unconvertible('a plugin renders it');
  if (source.chart || url.startsWith('oci://')) return helmPiece(given);
  const path = checkout.pathOf(textAt(source, 'path'));
  if (!checkout.isRepository(url) && FIXED_REVISION.test(revision) && !source.helm && !source.directory)
    return kustomizePiece(given, `${withoutCredentials(url)}//${path}?ref=${revision}`);
  checkout.mustHold(url, revision);
  if (!checkout.has(path)) throw new Unconvertible(`the checkout has no ${path}`);

  const context = { ...given, source: withOverrides(given, path) };
  const has = (name: string): boolean => checkout.has(`${path}/${name}`);
  const stated = ['kustomize', 'helm', 'directory'].find((tool) => isRecord(context.source[tool]));
  const tool = stated ?? (KUSTOMIZATION_FILES.some(has) ? 'kustomize' : has('Chart.yaml') ? 'helm' : 'directory');
  if (tool === 'kustomize') return kustomizePiece(context, checkout.fromProject(path), path);
  return tool === 'helm' ? helmPiece(context, path) : directoryPiece(context, path);
}

/** Argo CD merges these files of the folder over the source. */
function withOverrides({ entry, source, checkout }: SourceContext, path: string): Data {
  const files = ['', `-${nameOf(entry)}`].map((suffix) => `${path}/.argocd-source${suffix}.yaml`);
  const layers = files
    .filter((file) => checkout.has(file))
    .map((file) => mapAt(parseYaml(readTextFile(checkout.absolute(file)), file)[0], 'value'));
  return deepMerge(source, ...layers);
}

function substitute(text: string, entry: Entry, source: Data): string {
  const known: Record<string, string> = {
    $: '$',
    ARGOCD_APP_NAME: nameOf(entry),
    ARGOCD_APP_NAMESPACE: textAt(specOf(entry), 'destination', 'namespace'),
    ARGOCD_APP_PROJECT_NAME: textAt(specOf(entry), 'project'),
    ARGOCD_APP_SOURCE_PATH: textAt(source, 'path'),
    ARGOCD_APP_SOURCE_REPO_URL: textAt(source, 'repoURL'),
    ARGOCD_APP_SOURCE_TARGET_REVISION: textAt(source, 'targetRevision'),
  };
  return text.replace(/\$(?:\{([^}]*)\}|([$\d]|\w+))/g, (_whole, braced?: string, bare?: string) => {
    const name = braced ?? bare ?? '';
    if (Object.hasOwn(known, name)) return known[name];
    if (/^(ARGOCD|KUBE)_/.test(name)) throw new Unconvertible(`it uses $${name}, which only Argo CD knows`);
    return '';
  });
}
