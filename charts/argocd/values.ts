// Props to values of the upstream chart, once, for either renderer.

import { resolve } from 'node:path';
import {
  deepMerge,
  formatPath,
  getPath,
  InputError,
  readTextFile,
  badProps,
  certificatesIn,
  type Data,
  type FieldPath,
  type Problem,
  type UserValues,
} from 'argosmith/kit';
import { serverFlag, type Exposure } from './exposure';
import type { Checked } from './props';
import { SOPS_VALUES, SOPS_VOLUMES, sopsSidecar } from './sops';
import { APPLICATION_HEALTH, SYNC_TIMEOUT_SECONDS } from './sync-settings';

/** A value that a prop decides. */
type Decision = readonly [prop: string, path: readonly string[], value: unknown];

export interface Values {
  readonly user: UserValues;
  readonly ownValues: Data;
}

const SYNC_DEFAULTS: readonly Decision[] = [
  ['syncDefaults', ['configs', 'cm', 'resource.customizations.health.argoproj.io_Application'], APPLICATION_HEALTH],
  ['syncDefaults', ['configs', 'params', 'controller.sync.timeout.seconds'], SYNC_TIMEOUT_SECONDS],
];

export function valuesOf(
  props: Checked,
  exposure: Exposure,
  given: UserValues,
  rootDir: string,
  subject: string,
): Values {
  // These two go in as the user's own, so that the checks for misplaced keys see them.
  const settings = [
    ...entriesAt('settings', ['configs', 'cm'], props.settings),
    ...entriesAt('params', ['configs', 'params'], props.params),
  ];
  const values = deepMerge(given.values, ...settings.map(nest), appended(props, given.values));
  const decisions = [...exposureDecisions(props, exposure), ...otherDecisions(props, rootDir, subject)].filter(
    ([, , value]) => value !== undefined,
  );

  const problems = [
    ...contradictions(settings, given.values),
    ...contradictions(decisions, values),
    ...exposureConflicts(props, exposure, values),
  ];
  if (problems.length > 0)
    throw new InputError(problems.map(({ path, ...problem }) => ({ ...problem, subject, place: given.locate(path) })));

  const defaults = props.syncDefaults ? [...SYNC_DEFAULTS] : [];
  if (props.repoServerAutoscaling)
    defaults.push(['repoServerAutoscaling', ['repoServer', 'resources', 'requests'], { cpu: '250m', memory: '256Mi' }]);
  const own = [...defaults, ...decisions].filter(([, path]) => getPath(values, path) === undefined);
  return { user: { ...given, values }, ownValues: deepMerge(...own.map(nest)) };
}

function nest([, path, value]: Decision): Data {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as Data;
}

function entriesAt(prop: string, path: readonly string[], entries: object | undefined): Decision[] {
  return Object.entries(entries ?? {}).flatMap(([key, value]) =>
    value === undefined ? [] : [[prop, [...path, key], value] as const],
  );
}

/** Under Traefik a Middleware strips the sub-path, so the server needs it only for its links. Elsewhere the server takes it whole. */
function pathParams({ ingress }: Checked, { subPath }: Exposure): { basehref?: string; rootpath?: string } {
  if (!subPath) return {};
  return ingress?.controller === 'traefik' ? { basehref: subPath } : { basehref: subPath, rootpath: subPath };
}

function exposureDecisions(props: Checked, exposure: Exposure): Decision[] {
  const { termination, url } = exposure;
  const { basehref, rootpath } = pathParams(props, exposure);
  const hasGrpcRoute = props.ingress?.controller === 'gateway' && props.ingress.grpcHostname !== false;
  return [
    ['hostname', ['global', 'domain'], props.hostname],
    // Where `values` decides TLS, it may also say which scheme and port the URL has.
    ['hostname', ['configs', 'cm', 'url'], termination || exposure.subPath ? url : undefined],
    ['tls', ['configs', 'params', 'server.insecure'], termination && termination !== 'server'],
    ['subPath', ['configs', 'params', 'server.basehref'], basehref],
    ['subPath', ['configs', 'params', 'server.rootpath'], rootpath],
    // Without it, Istio and Envoy Gateway take the port for HTTP/1.1 or TLS.
    ['ingress', ['server', 'service', 'servicePortHttpsAppProtocol'], hasGrpcRoute ? 'kubernetes.io/h2c' : undefined],
  ];
}

function otherDecisions(props: Checked, rootDir: string, subject: string): Decision[] {
  const { rbac, replicas, repoServerAutoscaling: autoscaling } = props;
  if (autoscaling && replicas?.repoServer !== undefined)
    badProps(subject, 'replicas.repoServer has no effect with repoServerAutoscaling', 'use its minReplicas');
  const authorities = Object.entries(props.certificateAuthorities).map(([host, file]) => [
    host,
    readAuthority(resolve(rootDir, file), subject),
  ]);
  return [
    ['version', ['global', 'image', 'tag'], props.version],
    ['rbac.defaultRole', ['configs', 'rbac', 'policy.default'], rbac?.defaultRole],
    ['rbac.policies', ['configs', 'rbac', 'policy.csv'], rbac?.policies?.map((line) => `${line}\n`).join('')],
    ['rbac.scopes', ['configs', 'rbac', 'scopes'], rbac?.scopes && `[${rbac.scopes.join(', ')}]`],
    ...Object.entries(replicas ?? {}).map(([component, count]): Decision => [
      `replicas.${component}`,
      [component, 'replicas'],
      count,
    ]),
    ...entriesAt(
      'repoServerAutoscaling',
      ['repoServer', 'autoscaling'],
      autoscaling && { enabled: true, ...autoscaling },
    ),
    ...entriesAt('certificateAuthorities', ['configs', 'tls', 'certificates'], Object.fromEntries(authorities)),
    ...(props.sops ? SOPS_VALUES.map(([path, value]): Decision => ['sops', path, value]) : []),
  ];
}

function readAuthority(file: string, subject: string): string {
  const certificates = certificatesIn(readTextFile(file));
  if (certificates.length > 0) return certificates.join('');
  throw new InputError({
    subject,
    place: { file },
    message: 'the file holds no PEM certificate',
    fix: 'give the text that starts with BEGIN CERTIFICATE',
  });
}

/** Helm replaces lists and text whole, so ours are added to the user's. */
function appended({ sops, repositories }: Checked, values: Data): Data {
  const list = (key: string, more: readonly Data[]): unknown[] =>
    [getPath(values, ['repoServer', key]) ?? [], more].flat();
  const hosts = repositories.flatMap(({ knownHosts }) => knownHosts ?? []);
  const lines = [getPath(values, ['configs', 'ssh', 'extraHosts']) ?? '', ...hosts]
    .join('\n')
    .split('\n')
    .map((line) => line.trim());
  return {
    repoServer: sops
      ? {
          extraContainers: list('extraContainers', [sopsSidecar(sops, values)]),
          volumes: list('volumes', SOPS_VOLUMES),
        }
      : undefined,
    configs:
      hosts.length > 0 ? { ssh: { extraHosts: `${[...new Set(lines)].filter(Boolean).join('\n')}\n` } } : undefined,
  };
}

type Conflict = Problem & { readonly path: FieldPath };

function contradictions(decisions: readonly Decision[], values: Data): Conflict[] {
  return decisions.flatMap(([prop, path, value]) => {
    const given = getPath(values, path);
    if (given === undefined || (typeof value !== 'object' && String(given) === String(value))) return [];
    const decided = typeof value === 'object' || String(value).includes('\n') ? '' : ` to ${value}`;
    return [
      {
        path,
        message: `values.${formatPath(path)} contradicts ${prop}, which sets it${decided}`,
        fix: `remove it from values, or change ${prop}`,
      },
    ];
  });
}

function exposureConflicts(props: Checked, exposure: Exposure, values: Data): Conflict[] {
  const { termination } = exposure;
  const conflicts: Conflict[] = [];
  const add = (path: FieldPath, message: string, fix: string): number =>
    conflicts.push({ path, message: `values.${formatPath(path)} ${message}`, fix });

  const insecure = serverFlag(values, 'insecure');
  if (termination && insecure !== undefined && (insecure === 'true') === (termination === 'server')) {
    add(
      ['server', 'extraArgs'],
      `has --insecure=${insecure}, but by tls the server speaks ${termination === 'server' ? 'TLS' : 'plain HTTP'}`,
      'remove the flag; tls decides it',
    );
  }
  for (const name of props.ingress || exposure.subPath ? (['basehref', 'rootpath'] as const) : []) {
    const flag = serverFlag(values, name);
    const path = flag === undefined ? ['configs', 'params', `server.${name}`] : ['server', 'extraArgs'];
    const given = String(flag ?? getPath(values, path) ?? '').replace(/\/$/, '');
    const decided = pathParams(props, exposure)[name];
    // A param that differs from a decided one is reported as a contradiction already.
    if (given && given !== decided && (flag !== undefined || !decided))
      add(path, `sets ${name}, which does not fit the route`, 'remove it, and set subPath');
  }
  if (props.ingress && getPath(values, ['server', 'ingress', 'enabled']))
    add(['server', 'ingress', 'enabled'], 'makes a second Ingress beside that of `ingress`', 'keep one of the two');
  const { adminPassword, adminPasswordHash } = props;
  for (const key of adminPassword || adminPasswordHash
    ? ['argocdServerAdminPassword', 'argocdServerAdminPasswordMtime']
    : []) {
    if (getPath(values, ['configs', 'secret', key]))
      add(['configs', 'secret', key], 'contradicts the admin password in the props', 'keep one of the two');
  }
  return conflicts;
}
