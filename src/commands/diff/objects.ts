// What differs between two sets of objects. The result holds no value of a Secret.

import { compareText, isRecord, mapLeaves, type Data } from '../../base/data';
import { oncePerObject } from '../../base/remember';
import { SYNC_OPTIONS, isHook, optionsOf } from '../../model/annotations';
import { identityOf, isCrd, isSecret, type KubeObject } from '../../model/object';
import { diffFields, type FieldChange, type Step } from './fields';
import { isImmutable } from './immutable';

export const MASK = '***';
export const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

export interface ChangedField extends FieldChange {
  /** The cluster refuses this change. */
  readonly immutable: boolean;
  /** The message of the CRD's rule that refuses it. */
  readonly reason?: string;
}

export interface ObjectChange {
  readonly type: 'added' | 'changed' | 'removed';
  /** As it will be; a removed one as it was. Of a Secret, only the outline. */
  readonly object: KubeObject;
  /** A changed one as it was. */
  readonly before?: KubeObject;
  /** Empty unless it is `changed`. */
  readonly fields: readonly ChangedField[];
  /** Argo CD deletes it and makes it anew. */
  readonly isReplaced?: boolean;
  /** For a removed object, whether Argo CD deletes it, where that is known. */
  readonly pruned?: boolean;
}

/** Objects are matched by identity, and come back in its order. */
export function diffObjects(before: readonly KubeObject[], after: readonly KubeObject[]): ObjectChange[] {
  const [earlier, later] = [before, after].map(
    (objects) => new Map(objects.map((object) => [identityOf(object), object])),
  );
  return [...new Set([...earlier.keys(), ...later.keys()])]
    .sort(compareText)
    .flatMap((identity) => diffObject(earlier.get(identity), later.get(identity)));
}

/** A Secret with its keys but not their values: all that can be compared when it is encrypted or not at hand. */
export function outlineOf(object: KubeObject): KubeObject {
  if (!isSecret(object)) return object;
  const { sops: _sops, ...rest } = withMergedData(object);
  return masked(rest) as KubeObject;
}

/** A Secret as the cluster stores it: `stringData` merged into `data`. */
export function withMergedData(object: KubeObject): KubeObject {
  if (!isSecret(object)) return object;
  const { stringData, ...rest } = object;
  const encoded = mapLeaves(isRecord(stringData) ? stringData : {}, (value) =>
    Buffer.from(String(value ?? '')).toString('base64'),
  );
  return { ...(rest as KubeObject), data: { ...(object.data as Data), ...(encoded as Data) } };
}

function diffObject(before: KubeObject | undefined, after: KubeObject | undefined): ObjectChange[] {
  const object = outlineOf((after ?? before) as KubeObject);
  if (!before || !after) return [{ type: before ? 'removed' : 'added', object, fields: [] }];
  const changed = fieldsBetween(before, after);
  // A hook is deleted and made anew at each sync, and with this option so is an object whose change is refused.
  const isForced = optionsOf(after, SYNC_OPTIONS).includes('Force=true');
  const isRefused = (field: FieldChange): boolean => !isHook(after) && isImmutable(before, field);
  const fields = changed.map((field) => ({
    ...(isSecret(object) ? maskedField(field) : object.kind === 'SealedSecret' ? withoutCiphertext(field) : field),
    immutable: !isForced && isRefused(field),
  }));
  const isReplaced = isForced && changed.some(isRefused);
  return fields.length > 0 ? [{ type: 'changed', object, before: outlineOf(before), fields, isReplaced }] : [];
}

/** Clusters share the specs of their CRDs, which are large. */
const diffSpecs = oncePerObject((before: object) =>
  oncePerObject((after: object) => diffFields(before, after, ['spec'])),
);

function fieldsBetween(before: KubeObject, after: KubeObject): FieldChange[] {
  if (!isCrd(after) || !isRecord(before.spec) || !isRecord(after.spec))
    return diffFields(withMergedData(before), withMergedData(after));
  return [...diffFields({ ...before, spec: null }, { ...after, spec: null }), ...diffSpecs(before.spec)(after.spec)];
}

/** A SealedSecret's ciphertext tells a reader nothing. */
function withoutCiphertext({ path, before, after }: FieldChange): FieldChange {
  if (path[1] !== 'encryptedData') return { path, before, after };
  const [old, now] = [before, after].map((value) => value && mapLeaves(value, () => MASK));
  return { path, before: old, after: now };
}

function maskedField({ path, before, after }: FieldChange): FieldChange {
  return { path, before: masked(before, path), after: masked(after, path) };
}

/** The part of a Secret at `path`. In one that was exported from a cluster, kubectl's annotation holds a copy. */
function masked(value: unknown, path: readonly Step[] = []): unknown {
  const isContent = (steps: readonly Step[]): boolean => steps[0] === 'data' || steps.includes(LAST_APPLIED);
  return value === undefined
    ? value
    : mapLeaves(value, (leaf, inner) => (isContent([...path, ...inner]) ? MASK : leaf));
}
