// The server maps each person who signs in to a ServiceAccount, by rules in the accounts' annotations, and acts with
// its token.

import { declarationOf, type Data, type GitOpsChart } from 'argosmith/kit';
import {
  addAccountWithToken,
  addObject,
  grantClusterRole,
  grantRules,
  type Rule,
  type Subject,
} from '../shared/objects';
import type { Sso } from './props';

interface Install {
  readonly release: string;
  readonly namespace: string;
  /** Where workflows run. */
  readonly namespaces: readonly string[];
  readonly hostname: string;
  readonly artifactSecret?: string;
}

const CLIENT_SECRET = 'argo-server-sso';

/** Returns values for the chart's `server`. */
export function addSso(config: GitOpsChart, sso: Sso, install: Install): Data {
  addObject(
    config,
    'Secret',
    { name: CLIENT_SECRET },
    { stringData: { 'client-id': sso.clientId, 'client-secret': sso.clientSecret } },
  );
  addGroups(config, install, 'admin', sso.adminGroups, 2);
  if (sso.viewerGroups) addGroups(config, install, 'view', sso.viewerGroups, 1);
  if (sso.delegateToNamespaces) addAccount(config, 'sso-login', 'true', 0);

  // Entra ID refuses a groups scope. It sends that claim if the app registration says so.
  const provider =
    'issuer' in sso
      ? { issuer: sso.issuer, scopes: sso.scopes }
      : { issuer: `https://login.microsoftonline.com/${sso.tenantId}/v2.0`, scopes: ['profile', 'email'] };
  return {
    authModes: ['sso', 'client'],
    sso: { enabled: true, ...provider, redirectUrl: `https://${install.hostname}/oauth2/callback` },
    extraEnv: sso.delegateToNamespaces ? [{ name: 'SSO_DELEGATE_RBAC_TO_NAMESPACE', value: 'true' }] : undefined,
  };
}

/**
 * The roles hold in the workflow namespaces alone: whoever may start a workflow in a namespace can act as any account
 * there.
 */
function addGroups(
  config: GitOpsChart,
  { release, namespace, namespaces, artifactSecret }: Install,
  level: string,
  groups: readonly string[],
  precedence: number,
): void {
  const name = `sso-${level}`;
  // A bare `groups` is an error for a person whose token has no such claim, and the server then tries no other rule.
  const rule = groups.map((group) => `${JSON.stringify(group)} in ($env?.groups ?? [])`).join(' || ');
  addAccount(config, name, rule, precedence);

  const role = `${release}-${level}`;
  declarationOf(config).needs.push({ kind: 'ClusterRole', name: role });
  const subjects: Subject[] = [{ kind: 'ServiceAccount', name, namespace }];
  // The chart's roles cover Argo's own kinds, but the interface also shows logs, events and artifacts.
  const rules: Rule[] = [
    { apiGroups: [''], resources: ['pods', 'pods/log', 'events'], verbs: ['get', 'list', 'watch'] },
  ];
  if (artifactSecret)
    rules.push({ apiGroups: [''], resources: ['secrets'], resourceNames: [artifactSecret], verbs: ['get'] });
  for (const target of namespaces) {
    grantClusterRole(config, { name: `${release}-${name}`, namespace: target }, role, subjects);
    grantRules(config, { name: `${release}-${name}-logs`, namespace: target }, rules, subjects);
  }
}

/** Of the accounts whose rule matches, the one with the highest precedence wins. */
function addAccount(config: GitOpsChart, name: string, rule: string, precedence: number): void {
  const annotations = {
    'workflows.argoproj.io/rbac-rule': rule,
    'workflows.argoproj.io/rbac-rule-precedence': String(precedence),
  };
  addAccountWithToken(config, { name, annotations }, `${name}.service-account-token`);
}
