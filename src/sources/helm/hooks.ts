import { deepMerge, getPath, type Data } from '../../base/data';

const HOOK = 'helm.sh/hook';

/**
 * Leaves out a hook that is only for tests, deletion or rollback: kubectl would run it at once.
 * The others keep their annotations, by which Argo CD runs them around each sync.
 */
export function withInstallHooksOnly(document: unknown): unknown[] {
  const hook = getPath(document, ['metadata', 'annotations', HOOK]);
  if (typeof hook !== 'string') return [document];
  const events = hook.split(',').map((event) => event.trim().toLowerCase());
  const kept = events.filter((event) => /^(pre|post)-(install|upgrade)$/.test(event));
  if (kept.length === 0) return [];

  const object = deepMerge(document as Data);
  const metadata = object.metadata as Data & { annotations: Data };
  if (kept.length < events.length) metadata.annotations[HOOK] = kept.join(',');
  // Argo CD deletes a hook before it creates it again, which for a CRD deletes every object of its kind.
  if (object.kind === 'CustomResourceDefinition') delete metadata.annotations[HOOK];
  if (!metadata.name && typeof metadata.generateName === 'string') {
    metadata.name = metadata.generateName.replace(/[-.]+$/, '');
    delete metadata.generateName;
  }
  return [object];
}
