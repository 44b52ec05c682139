import { shortHash } from '../base/hash';
import { isBuiltIn } from './kinds';
import { groupOf, identityOf, type KubeObject } from './object';
import { stageOf } from './order';

export const BOOTSTRAP = 'bootstrap/';
export const APPS = 'apps/';
export const WORKLOADS = 'workloads/';
export const SEED_FILE = '99-seed.yaml';
/** Its name where there are webhooks: before theirs, and still not one that the root Application follows. */
export const EARLY_SEED_FILE = '79_seed.yaml';
/** kubectl reads `.yml`, and `cdk8s synth --stdout` does not print it. */
export const LOCAL_SUFFIX = '.secret.yml';
/**
 * The git-ignored folder that local Secrets link into. Where git checks a link out as a file that holds its target,
 * the first character makes that a comment to kubectl.
 */
export const LOCAL_FOLDER = '#local/';
export const ENCRYPTED_SUFFIX = '.enc.yaml';

/** The files of bootstrap/ that hold Argo CD's own kinds. */
export const ARGO_KIND_FILES = ['application', 'applicationset', 'appproject'].map((kind) => `${kind}_*.yaml`);

/**
 * Takes the place of the top level once every chart is in a Cluster. A root Application that still follows that folder
 * then fails to read it, where otherwise it would find nothing, and a sync under way would prune everything.
 */
export const MOVED_FILE = 'moved.jsonnet';
export const MOVED_TEXT =
  "error 'Each cluster now has a folder of its own here. Apply the folder of this cluster once: argosmith apply --cluster NAME'";

/**
 * What the root Application follows. `*` crosses folders, but no cluster's folder starts with a digit, and the seed
 * file starts with 9.
 */
export const ROOT_INCLUDE = anyOf([
  '[0-8][0-9]-*.yaml',
  ...ARGO_KIND_FILES.map((pattern) => BOOTSTRAP + pattern),
  `${APPS}*.yaml`,
  MOVED_FILE,
]);

/** One pattern of Argo CD's `include` or `exclude` for several. */
export function anyOf(patterns: readonly string[]): string {
  return `{${patterns.join(',')}}`;
}

const MAX_STEM = 120;

export function isSeedPath(path: string): boolean {
  return [SEED_FILE, EARLY_SEED_FILE].includes(path.slice(clusterPrefixOf(path).length));
}

export function isLocalPath(path: string): boolean {
  return path.endsWith(LOCAL_SUFFIX);
}

export function isInLocalFolder(path: string): boolean {
  return path.includes(LOCAL_FOLDER);
}

/** The Cluster's folder that a path from the output folder starts with, or nothing. */
export function clusterPrefixOf(path: string): string {
  const folder = path.slice(0, path.indexOf('/') + 1);
  return [BOOTSTRAP, APPS, WORKLOADS].includes(folder) ? '' : folder;
}

/**
 * `kind_namespace_name`, from the identity alone. A name that is not safe on every disk is cleaned, and a hash keeps it
 * unique.
 */
export function stemOf(object: KubeObject): string {
  const group = groupOf(object);
  const kind = object.kind.toLowerCase() + (isBuiltIn(object) || group === 'argoproj.io' ? '' : `.${group}`);
  const parts = [kind, object.metadata.namespace, object.metadata.name].filter((part) => part !== undefined);
  return safeStem(parts, identityOf(object));
}

/** The parts as one file name. Where they must be cleaned for that, a hash of `identity` is added. */
export function safeStem(parts: readonly string[], identity: string): string {
  const stem = parts.join('_');
  if (stem.length <= MAX_STEM && parts.every((part) => /^[a-z0-9.-]+$/.test(part)) && !stem.endsWith('.enc'))
    return stem;
  return `${stem
    .toLowerCase()
    .replace(/[^a-z0-9._-]+/g, '-')
    .slice(0, MAX_STEM)}_${shortHash(identity)}`;
}

/** kubectl applies a folder's files in the order of their names. */
export function topLevelStem(object: KubeObject): string {
  return `${String(stageOf(object)).padStart(2, '0')}-${stemOf(object)}`;
}
