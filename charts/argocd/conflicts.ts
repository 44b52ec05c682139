// Values that say something else than the props.

import { formatPath, getPath, type Data, type FieldPath, type Problem } from 'argosmith/kit';
import { pathParams, serverFlag, type Exposure } from './exposure';
import type { Checked } from './props';

/** A value that a prop decides. */
export type Decision = readonly [prop: string, path: readonly string[], value: unknown];

export type Conflict = Problem & { readonly path: FieldPath };

function conflict(path: FieldPath, message: string, fix: string): Conflict {
  return { path, message: `values.${formatPath(path)} ${message}`, fix };
}

export function contradictions(decisions: readonly Decision[], values: Data): Conflict[] {
  return decisions.flatMap(([prop, path, value]) => {
    const given = getPath(values, path);
    if (given === undefined || (typeof value !== 'object' && String(given) === String(value))) return [];
    const decided = typeof value === 'object' || String(value).includes('\n') ? '' : ` to ${value}`;
    return conflict(path, `contradicts ${prop}, which sets it${decided}`, `remove it from values, or change ${prop}`);
  });
}

/** Other values than those that the props decide, which would undo them all the same. */
export function* conflictsWithProps(props: Checked, exposure: Exposure, values: Data): Generator<Conflict> {
  yield* routeConflicts(props, exposure, values);
  const { namespaceOverride } = values;
  if (namespaceOverride && namespaceOverride !== props.namespace) {
    const message = `moves Argo CD away from its Applications and Secrets, which are in ${props.namespace}`;
    yield conflict(['namespaceOverride'], message, `remove it, and set namespace: '${namespaceOverride}' on ArgoCd`);
  }
  if (!props.adminPassword && !props.adminPasswordHash) return;
  for (const key of ['argocdServerAdminPassword', 'argocdServerAdminPasswordMtime']) {
    const path = ['configs', 'secret', key];
    if (getPath(values, path))
      yield conflict(path, 'contradicts the admin password in the props', 'keep one of the two');
  }
}

function* routeConflicts(props: Checked, exposure: Exposure, values: Data): Generator<Conflict> {
  const { termination } = exposure;
  const insecure = serverFlag(values, 'insecure');
  if (termination && insecure !== undefined && (insecure === 'true') === (termination === 'server')) {
    const protocol = termination === 'server' ? 'TLS' : 'plain HTTP';
    const message = `has --insecure=${insecure}, but by tls the server speaks ${protocol}`;
    yield conflict(['server', 'extraArgs'], message, 'remove the flag; tls decides it');
  }
  if (props.ingress && getPath(values, ['server', 'ingress', 'enabled'])) {
    const message = 'makes a second Ingress beside that of `ingress`';
    yield conflict(['server', 'ingress', 'enabled'], message, 'keep one of the two');
  }
  if (!props.ingress && !exposure.subPath) return;
  for (const name of ['basehref', 'rootpath'] as const) {
    const flag = serverFlag(values, name);
    const path = flag === undefined ? ['configs', 'params', `server.${name}`] : ['server', 'extraArgs'];
    const given = String(flag ?? getPath(values, path) ?? '').replace(/\/$/, '');
    const decided = pathParams(props, exposure)[name];
    // A param that differs from a decided one is reported as a contradiction already.
    if (given && given !== decided && (flag !== undefined || !decided))
      yield conflict(path, `sets ${name}, which does not fit the route`, 'remove it, and set subPath');
  }
}
