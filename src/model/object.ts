import type { FieldPath } from '../base/data';
import type { Finding, Place } from '../base/errors/finding';

export interface ObjectMetadata {
  name: string;
  namespace?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  [field: string]: unknown;
}

/** A Kubernetes object as plain data. Integers past 2^53 are bigints. */
export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: ObjectMetadata;
  [field: string]: unknown;
}

/** An object and where it came from. */
export interface Resource {
  readonly object: KubeObject;
  /** The line of main.ts that made it, or the line of a field in its YAML file. Slow: call it only to report. */
  readonly locate: (path?: FieldPath) => Place | undefined;
  /** The bytes of the SOPS-encrypted file that it came from, which no one may edit. */
  readonly sealed?: Buffer;
  /**
   * It holds text that git does not have, from an ignored file say. None of its content may be committed, whole or
   * hashed.
   */
  readonly isPrivate?: boolean;
}

/** An object of any kind, for users' code, which knows what fields to expect. */
// oxlint-disable-next-line typescript/no-explicit-any -- with unknown, each step into an object would need a cast
export type AnyObject = KubeObject & Record<string, any>;

/** Picks the objects that have all that it names. An empty one picks every object. */
export interface ObjectSelector {
  /** Such as `Deployment`. */
  readonly kind?: string;
  /** `metadata.name` */
  readonly name?: string;
  /** `metadata.namespace` */
  readonly namespace?: string;
  /** The API group, for when two groups have a kind of this name. */
  readonly group?: string;
  /** Labels that the object has, among others. */
  readonly labels?: Readonly<Record<string, string>>;
}

/** The API group; empty for the core group. */
export function groupOf({ apiVersion }: Pick<KubeObject, 'apiVersion'>): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** `Secret`, `Deployment.apps` */
export function groupKindOf(object: Pick<KubeObject, 'apiVersion' | 'kind'>): string {
  const group = groupOf(object);
  return group ? `${object.kind}.${group}` : object.kind;
}

/** Equal for two objects exactly when a cluster takes them to be the same one. */
export function identityOf(object: KubeObject): string {
  return `${groupKindOf(object)} ${object.metadata.namespace ?? ''}/${object.metadata.name}`;
}

/** `Deployment demo/podinfo` */
export function describe({ kind, metadata: { namespace, name } }: KubeObject): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function describeSelector({ kind = 'any object', namespace, name, labels = {} }: ObjectSelector): string {
  const pairs = Object.entries(labels).map(([key, value]) => `${key}=${value}`);
  const named =
    name === undefined
      ? `${kind}${namespace ? ` in ${namespace}` : ''}`
      : describe({ apiVersion: '', kind, metadata: { name, namespace } });
  return pairs.length > 0 ? `${named} with ${pairs.join(',')}` : named;
}

export function matches(object: KubeObject, { kind, name, namespace, group, labels }: ObjectSelector): boolean {
  const { metadata } = object;
  return (
    (kind === undefined || object.kind === kind) &&
    (name === undefined || metadata.name === name) &&
    (namespace === undefined || metadata.namespace === namespace) &&
    (group === undefined || groupOf(object) === group) &&
    (labels === undefined || Object.entries(labels).every(([key, value]) => metadata.labels?.[key] === value))
  );
}

export function isSecret(object: KubeObject): boolean {
  return object.kind === 'Secret' && object.apiVersion === 'v1';
}

export function isCrd(object: KubeObject): boolean {
  return object.kind === 'CustomResourceDefinition' && groupOf(object) === 'apiextensions.k8s.io';
}

export function isNamespace(object: KubeObject): boolean {
  return object.kind === 'Namespace' && object.apiVersion === 'v1';
}

/** A copy with other metadata. Objects are shared with caches and user code, so they are never changed in place. */
export function withMetadata(resource: Resource, metadata: Partial<ObjectMetadata>): Resource {
  return { ...resource, object: { ...resource.object, metadata: { ...resource.object.metadata, ...metadata } } };
}

export function errorIn(resource: Resource, message: string, fix: string, path?: FieldPath): Finding {
  return { severity: 'error', subject: describe(resource.object), place: resource.locate(path), message, fix };
}
