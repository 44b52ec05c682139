// Props to values of the upstream chart, once, for either renderer.

import { resolve } from 'node:path';
import {
  deepMerge,
  getPath,
  InputError,
  readTextFile,
  badProps,
  certificatesIn,
  type Data,
  type UserValues,
} from 'argosmith/kit';
import { conflictsWithProps, contradictions, type Decision } from './conflicts';
import { pathParams, type Exposure } from './exposure';
import type { Checked } from './props';
import { SOPS_VALUES, SOPS_VOLUMES, sopsSidecar } from './sops';
import { policyOf, type SignIn } from './sso';
import { APPLICATION_HEALTH, SYNC_TIMEOUT_SECONDS } from './sync-settings';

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
  signIn: SignIn | undefined,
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
  const decisions = [
    ...exposureDecisions(props, exposure),
    ...accessDecisions(props, signIn),
    ...otherDecisions(props, rootDir, subject),
  ].filter(([, , value]) => value !== undefined);

  const problems = [
    ...contradictions(settings, given.values),
    ...contradictions(decisions, values),
    ...conflictsWithProps(props, exposure, values),
  ];
  if (problems.length > 0)
    throw new InputError(problems.map(({ path, ...problem }) => ({ ...problem, subject, place: given.locate(path) })));

  const defaults = props.syncDefaults ? [...SYNC_DEFAULTS] : [];
  if (props.repoServerAutoscaling)
    defaults.push(['repoServerAutoscaling', ['repoServer', 'resources', 'requests'], { cpu: '250m', memory: '256Mi' }]);
  // The chart's own links are to the bare domain, over TLS.
  if (props.chart && exposure.url && exposure.url !== `https://${props.hostname}`)
    defaults.push(['hostname', ['notifications', 'argocdUrl'], exposure.url]);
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

function accessDecisions({ rbac = {}, adminEnabled }: Checked, signIn: SignIn | undefined): Decision[] {
  return [
    ['adminEnabled', ['configs', 'cm', 'admin.enabled'], adminEnabled],
    ...entriesAt('sso', ['configs', 'cm'], signIn && { [signIn.setting]: signIn.config }),
    ['sso', ['dex', 'enabled'], signIn?.setting === 'dex.config' || undefined],
    ['rbac.defaultRole', ['configs', 'rbac', 'policy.default'], rbac.defaultRole],
    [rbac.policies ? 'rbac.policies' : 'rbac.groups', ['configs', 'rbac', 'policy.csv'], policyOf(rbac)],
    ['rbac.scopes', ['configs', 'rbac', 'scopes'], rbac.scopes && `[${rbac.scopes.join(', ')}]`],
  ];
}

function otherDecisions(props: Checked, rootDir: string, subject: string): Decision[] {
  const { replicas, repoServerAutoscaling: autoscaling } = props;
  if (autoscaling && replicas?.repoServer !== undefined)
    badProps(subject, 'replicas.repoServer has no effect with repoServerAutoscaling', 'use its minReplicas');
  const authorities = Object.entries(props.certificateAuthorities).map(([host, file]) => [
    host,
    readAuthority(resolve(rootDir, file), subject),
  ]);
  return [
    ['version', ['global', 'image', 'tag'], props.version],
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
