// Restarts the pods of a Secret that has changed, and not before it has.
//
// An empty ConfigMap, named after the change, reaches the cluster just after the Secret and by the same way. The pods
// take their environment from it too. That changes their template, and keeps a new pod from starting until it is there.

import { getPath, isRecord, mapLeaves } from '../base/data';
import { valuesAt } from '../base/patterns';
import { annotate } from '../model/annotations';
import { isBuiltIn } from '../model/kinds';
import type { KubeObject, Resource } from '../model/object';
import { IN_POD } from '../model/pod-references';

/** The pods of a Job cannot be changed, and those of a CronJob start afresh anyway. */
const RESTARTABLE = new Set(['Deployment', 'StatefulSet', 'DaemonSet']);
const POD_SPEC = ['spec', 'template', 'spec'];
const SECRETS_IN_POD = IN_POD.filter(({ groupKind }) => groupKind === 'Secret');

export function signalOf({ metadata: { name, namespace } }: KubeObject, change: string): KubeObject {
  const signal = `${name.slice(0, 200).replace(/\W+$/, '')}-changed-${change.slice(0, 10)}`;
  return { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: signal, namespace } };
}

/** The references to Secrets in the pods of a workload that can be restarted. */
export function secretsOfPods(object: KubeObject): { readonly name: unknown; readonly optional?: unknown }[] {
  if (!(isBuiltIn(object) ? RESTARTABLE.has(object.kind) : object.kind === 'Rollout')) return [];
  return SECRETS_IN_POD.flatMap(({ pattern }) => valuesAt(getPath(object, POD_SPEC), pattern))
    .filter(isRecord)
    .map(({ name, secretName, optional }) => ({ name: secretName ?? name, optional }));
}

/** `signals` has the name of a ConfigMap for each `namespace/name` of a Secret. Adds those that it takes to `taken`. */
export function withSignals(resource: Resource, signals: ReadonlyMap<string, string>, taken: Set<string>): Resource {
  const { object } = resource;
  const keyOf = (name: unknown): string => `${object.metadata.namespace}/${name}`;
  if (object.kind === 'ExternalSecret') {
    // External Secrets reads a template from a Secret again when the ExternalSecret changes.
    const template = getPath(object, ['spec', 'target', 'template', 'templateFrom', 0, 'secret', 'name']);
    const signal = signals.get(keyOf(template));
    return signal ? annotate(resource, 'force-sync', signal) : resource;
  }
  const changed = [...new Set(secretsOfPods(object).map(({ name }) => keyOf(name)))].filter((key) => signals.has(key));
  if (changed.length === 0) return resource;
  for (const key of changed) taken.add(key);

  const copy = mapLeaves(object, (leaf) => leaf) as KubeObject;
  const container = getPath(copy, [...POD_SPEC, 'containers', 0]) as { envFrom?: unknown[] };
  const references = changed.sort().map((key) => ({ configMapRef: { name: signals.get(key) } }));
  container.envFrom = [...(container.envFrom ?? []), ...references];
  return { ...resource, object: copy };
}
