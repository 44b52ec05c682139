// Mistakes in the argo-cd chart's values that only someone who knows Argo CD can name.

import {
  childrenOf,
  formatPath,
  getPath,
  isAllowedUnused,
  minorName,
  minorOf,
  type Data,
  type Finding,
  type KubeObject,
  type RenderedChart,
  type UserValues,
} from 'argosmith/kit';
import { CATALOG } from './catalog';
import { unreadSettings, type Objection, type Reader } from './check-settings';
import { NEWEST_BUILT_IN } from './version';

/** Keys of charts before 7.0 that guides still show, and what took their place. */
const REPLACED: Readonly<Record<string, string>> = {
  installCRDs: 'crds.install',
  'server.config': 'configs.cm',
  'server.configEnabled': 'configs.cm.create',
  'server.configAnnotations': 'configs.cm.annotations',
  'server.rbacConfig': 'configs.rbac',
  'server.rbacConfigCreate': 'configs.rbac.create',
  'server.rbacConfigAnnotations': 'configs.rbac.annotations',
  'server.additionalApplications': 'the construct Application',
  'server.additionalProjects': "the app's prop `project`, or Manifests",
  'configs.knownHosts': 'configs.ssh.knownHosts',
  'configs.tlsCerts': 'configs.tls.certificates',
  'configs.gpgKeys': 'configs.gpg.keys',
  'configs.repositoryCredentials': 'configs.credentialTemplates',
};

const OPTIONAL_PROGRAMS = ['applicationsetcontroller', 'commitserver', 'dexserver', 'notificationscontroller'];
const PARAMS = 'argocd-cmd-params-cm';

/** Under either renderer. */
export function objectionsTo(values: Data, reader: Reader): Objection[] {
  return [...replacedKeys(values, reader), ...unreadSettings(values, reader), ...insecureFlag(values)];
}

export function findingsOf(objections: readonly Objection[], user: UserValues, subject: string): Finding[] {
  return objections.map(({ path, message, fix, severity = 'error' }) => ({
    severity,
    subject,
    place: user.locate(path),
    message: `${formatPath(['values', ...path])} ${message}`,
    fix,
  }));
}

function checkChartValues(user: UserValues, subject: string, { objects, appVersion = '' }: RenderedChart): Finding[] {
  // helm has refused the chart, and says why.
  if (objects.length === 0) return [];
  const reader = readerOf(objects);
  const objections = [
    ...objectionsTo(user.values, reader),
    ...metricsWithoutExporter(user.values),
    ...versionAheadOfChart(reader.minor, minorOf(appVersion)),
  ];
  const standing = objections.filter(({ path }) => !isAllowedUnused(user, path));
  return findingsOf(standing, user, subject);
}

export const ARGO_CD_VALUE_CHECKS = new Map([['argo-cd', checkChartValues]]);

/** The rendered pods are the judges, since each version of the chart passes other parameters on. */
function readerOf(objects: readonly KubeObject[]): Reader {
  const workloads = objects.filter(({ kind }) => kind === 'Deployment' || kind === 'StatefulSet');
  const at = (values: readonly unknown[], path: string): unknown[] =>
    path
      .split('.')
      .reduce((found: unknown[], key) => found.flatMap((value) => getPath(value, [key]) ?? []), [...values]);
  const pods = at(workloads, 'spec.template.spec');
  const ofParams = (references: unknown[]): unknown[] => references.filter((one) => getPath(one, ['name']) === PARAMS);
  const params = new Set(
    [
      ...at(ofParams(at(pods, 'containers.env.valueFrom.configMapKeyRef')), 'key'),
      ...at(ofParams(at(pods, 'volumes.configMap')), 'items.key'),
    ].map(String),
  );
  const controller = workloads.find(({ metadata }) => metadata.labels?.['app.kubernetes.io/part-of'] === 'argocd');
  return {
    minor: minorOf(String(controller?.metadata.labels?.['app.kubernetes.io/version'])),
    params,
    idlePrograms: OPTIONAL_PROGRAMS.filter((program) => !params.has(`${program}.log.level`)),
  };
}

function replacedKeys(values: Data, { minor }: Reader): Objection[] {
  if (minor < CATALOG.oldest) return [];
  return Object.entries(REPLACED)
    .map(([key, successor]) => ({
      path: key.split('.'),
      message: 'has no effect since chart 7.0',
      fix: `use ${successor}`,
    }))
    .filter(({ path }) => getPath(values, path) !== undefined);
}

/** The chart picks the Ingress's backend port by the parameter, and does not look at the flag. */
function insecureFlag(values: Data): Objection[] {
  const path = ['server', 'extraArgs'];
  const hasFlag = childrenOf(getPath(values, path), path).some(
    ([argument]) => argument === '--insecure' || argument === '--insecure=true',
  );
  const isMisrouted =
    hasFlag &&
    getPath(values, ['server', 'ingress', 'enabled']) === true &&
    String(getPath(values, ['configs', 'params', 'server.insecure'])) !== 'true';
  const message = "holds --insecure, which leaves the chart's Ingress on the HTTPS port";
  return isMisrouted ? [{ path, message, fix: 'use configs.params."server.insecure": true instead' }] : [];
}

function metricsWithoutExporter(values: Data): Objection[] {
  const path = ['redis', 'metrics', 'enabled'];
  if (!getPath(values, path) || getPath(values, ['redis', 'exporter', 'enabled'])) return [];
  return [{ path, message: 'adds a Service for a port that no container has', fix: 'set redis.exporter.enabled too' }];
}

/** A new minor version needs its own CRDs and permissions. Only the step to the built-in install's is provided for. */
function versionAheadOfChart(minor: number, ofChart: number): Objection[] {
  if (!(minor > ofChart) || (minor === NEWEST_BUILT_IN && ofChart === minor - 1)) return [];
  const message = `runs Argo CD ${minorName(minor)} with the CRDs and permissions of a chart for ${minorName(ofChart)}`;
  const fix = `move \`chart\` to a version that is made for ${minorName(minor)}`;
  return [{ path: ['global', 'image', 'tag'], message, fix, severity: 'warning' }];
}
