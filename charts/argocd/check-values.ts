// Mistakes in the argo-cd chart's values that do change the render, but not what Argo CD does.

import {
  formatPath,
  getPath,
  isRecord,
  childrenOf,
  isAllowedUnused,
  type FieldPath,
  type Finding,
  type UserValues,
  type ValueProblem,
} from 'argosmith/kit';
import { distance } from 'fastest-levenshtein';
import { paramKeys } from './catalog';

type Section = 'cm' | 'params' | 'rbac';

const CONFIG_MAPS: Readonly<Record<Section, string>> = {
  cm: 'argocd-cm',
  params: 'argocd-cmd-params-cm',
  rbac: 'argocd-rbac-cm',
};

const CM_KEYS = [
  'url',
  'additionalUrls',
  'admin.enabled',
  'application.allowedNodeLabels',
  'application.instanceLabelKey',
  'application.links',
  'application.resourceTrackingMethod',
  'cluster.inClusterEnabled',
  'dex.config',
  'exec.enabled',
  'exec.shells',
  'globalProjects',
  'installationID',
  'kustomize.buildOptions',
  'oidc.config',
  'passwordPattern',
  'project.links',
  'resource.compareoptions',
  'resource.exclusions',
  'resource.inclusions',
  'server.maxPodLogsToRender',
  'server.rbac.log.enforce.enable',
  'timeout.hard.reconciliation',
  'timeout.reconciliation',
  'timeout.reconciliation.jitter',
  'users.anonymous.enabled',
  'users.session.duration',
  'webhook.maxPayloadSizeMB',
];

/** The keys that each ConfigMap is known to hold, and a pattern for its families of keys. Any other key passes, since Argo CD adds some in each version. */
const SETTINGS: Readonly<Record<Section, { readonly keys: ReadonlySet<string>; readonly families: RegExp }>> = {
  cm: {
    keys: new Set(CM_KEYS),
    families:
      /^(accounts|application\.sync|commit\.author|extension|ga|helm|help|jsonnet|kustomize|oidc\.tls|resource|statusbadge|ui)\./,
  },
  rbac: {
    keys: new Set(['policy.csv', 'policy.default', 'policy.matchMode', 'scopes']),
    families: /^policy\..+\.csv$/,
  },
  params: {
    keys: paramKeys(305),
    families: /^(applicationsetcontroller|commitserver|controller|dexserver|notificationscontroller|reposerver)\./,
  },
};
const SECTIONS = Object.keys(SETTINGS) as Section[];
const MAX_TYPO_EDITS = 2;

export function checkArgoCdValues(user: UserValues, subject: string): Finding[] {
  const settings = SECTIONS.flatMap((section) =>
    childrenOf(getPath(user.values, ['configs', section]), ['configs', section]).flatMap(
      ([value, path]) => checkSetting(section, path, value) ?? [],
    ),
  );
  return [...settings, ...insecureFlag(user)]
    .filter(({ path }) => !isAllowedUnused(user, path))
    .map(({ path, message, fix }) => ({
      severity: 'error',
      subject,
      place: user.locate(path),
      message: `${formatPath(['values', ...path])} ${message}`,
      fix,
    }));
}

function checkSetting(section: Section, path: FieldPath, value: unknown): Required<ValueProblem> | undefined {
  const key = String(path.at(-1));
  if (key === 'create' || key === 'annotations' || value === null) return undefined;
  const home = homeOf(key);
  if (home && home !== section) {
    return {
      path,
      message: `has no effect: Argo CD reads it from ${CONFIG_MAPS[home]}, not ${CONFIG_MAPS[section]}`,
      fix: `use ${formatPath(['configs', home, key])}`,
    };
  }
  if (isRecord(value) || Array.isArray(value)) {
    const dotted = dottedKey(key, value);
    const asText = section === 'params' ? 'give one text, with commas between its items' : 'give the YAML as one text';
    const fix =
      isRecord(value) && !home
        ? `use one key with dots: ${formatPath(['configs', homeOf(dotted) ?? section, dotted])}`
        : asText;
    return { path, message: `is ${isRecord(value) ? 'a map' : 'a list'}, but a ConfigMap holds only text`, fix };
  }
  const { keys } = SETTINGS[section];
  const meant = keys.has(key)
    ? undefined
    : [...keys].find((known) => known.length > 3 * MAX_TYPO_EDITS && distance(key, known) <= MAX_TYPO_EDITS);
  return meant
    ? {
        path,
        message: 'has no effect: Argo CD has no such setting',
        fix: `use ${formatPath(['configs', section, meant])}`,
      }
    : undefined;
}

function homeOf(key: string): Section | undefined {
  return (
    SECTIONS.find((section) => SETTINGS[section].keys.has(key)) ??
    SECTIONS.find((section) => SETTINGS[section].families.test(key))
  );
}

function dottedKey(key: string, value: unknown): string {
  const [first] = isRecord(value) ? Object.entries(value) : [];
  return first ? dottedKey(`${key}.${first[0]}`, first[1]) : key;
}

/** The chart picks the Ingress's backend port by the parameter, and does not look at the flag. */
function insecureFlag({ values }: UserValues): Required<ValueProblem>[] {
  const path = ['server', 'extraArgs'];
  const hasFlag = childrenOf(getPath(values, path), path).some(
    ([argument]) => argument === '--insecure' || argument === '--insecure=true',
  );
  const isMisrouted =
    hasFlag &&
    getPath(values, ['server', 'ingress', 'enabled']) === true &&
    String(getPath(values, ['configs', 'params', 'server.insecure'])) !== 'true';
  return isMisrouted
    ? [
        {
          path,
          message: "holds --insecure, which leaves the chart's Ingress on the HTTPS port",
          fix: 'use configs.params."server.insecure": true instead',
        },
      ]
    : [];
}

export const ARGO_CD_VALUE_CHECKS = new Map([['argo-cd', checkArgoCdValues]]);
