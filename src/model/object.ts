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
}

/** Picks objects by kind, and optionally by API group, name and namespace. */
export interface ObjectSelector {
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly group?: string;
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

export function describeSelector({ kind, namespace, name }: ObjectSelector): string {
  return name === undefined
    ? `${kind}${namespace ? ` in ${namespace}` : ''}`
    : describe({ apiVersion: '', kind, metadata: { name, namespace } });
}

export function matches(object: KubeObject, { kind, name, namespace, group }: ObjectSelector): boolean {
  return (
    object.kind === kind &&
    (name === undefined || object.metadata.name === name) &&
    (namespace === undefined || object.metadata.namespace === namespace) &&
    (group === undefined || groupOf(object) === group)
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
