// Single sign-on. Its configuration is text in argocd-cm, where each secret is a reference to a key of a Secret.

import {
  InputError,
  placeOf,
  SecretValue,
  badProps,
  getPath,
  hasToken,
  mapLeaves,
  toYaml,
  type Data,
  type FieldPath,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import { addObject } from '../shared/objects';
import type { Checked } from './props';
import type { Sso } from './props/access';
import { NEEDS_CHART } from './version';

const SECRET = 'argocd-sso';

export interface SignIn {
  /** The key of argocd-cm that takes `config`. */
  readonly setting: 'oidc.config' | 'dex.config';
  readonly config: string;
  /** The keys of the Secret that `config` refers to. */
  readonly secrets: Readonly<Record<string, string>>;
  /** What the provider must allow as a redirect. */
  readonly callbackUrl: string;
}

/** `url` is what the props make Argo CD's URL. */
export function signInOf(scope: Construct, props: Checked, url: string | undefined, values: Data): SignIn | undefined {
  const { sso } = props;
  const subject = scope.node.path;
  if (!sso) return undefined;
  const settingAt = (key: string): unknown => props.settings?.[key] ?? getPath(values, ['configs', 'cm', key]);
  const base = settingAt('url') ?? url;
  if (!base) badProps(subject, 'sso needs the URL that the provider sends people back to', 'set hostname');
  const [setting, other, path] =
    'oidc' in sso
      ? (['oidc.config', 'dex.config', '/auth/callback'] as const)
      : (['dex.config', 'oidc.config', '/api/dex/callback'] as const);
  if (settingAt(other)) badProps(subject, `Argo CD uses only one of sso and the setting ${other}`, 'remove one');
  requireWayIn(props, sso, values, subject);

  const secrets: Record<string, string> = {};
  const given = 'oidc' in sso ? sso.oidc : sso.dex;
  const config = mapLeaves(given, (leaf, at) => {
    if (!(leaf instanceof SecretValue) && !(typeof leaf === 'string' && hasToken(leaf))) return leaf;
    const key = keyAt(given, at);
    const isForConnector = at[0] === 'connectors' && leaf instanceof SecretValue;
    secrets[key] = String(isForConnector ? withoutDollar(scope, leaf, key) : leaf);
    return `$${SECRET}:${key}`;
  });
  return { setting, config: toYaml(config), secrets, callbackUrl: String(base).replace(/\/$/, '') + path };
}

/** Dex takes a `$` in a connector's settings for a variable, and drops the `$$` that Argo CD makes of it. */
function withoutDollar(scope: Construct, secret: SecretValue, key: string): SecretValue {
  const compute = ([value]: readonly string[]): string => {
    if (!value.includes('$')) return value;
    throw new InputError({
      subject: scope.node.path,
      place: placeOf(scope),
      message: `sso.dex.${key} holds a $, which Dex would drop`,
      fix: "use a secret without one, or give it to Dex as a variable in values.dex.env and write '$NAME' here",
    });
  };
  return SecretValue.derived([secret], { label: 'checked', compute, template: ([value]) => value });
}

/** Names an item of a list by its `id`, so that a key stays when the list is put in another order. */
function keyAt(config: object, path: FieldPath): string {
  const steps = path.map((step, index) =>
    typeof step === 'number' ? (getPath(config, [...path.slice(0, index + 1), 'id']) ?? step) : step,
  );
  return steps.join('.').replace(/[^\w.-]/g, '-');
}

function requireWayIn({ chart, rbac, adminEnabled }: Checked, sso: Sso, values: Data, subject: string): void {
  if ('dex' in sso && !chart)
    badProps(subject, 'the built-in install has no Dex', `use sso.oidc; sso.dex ${NEEDS_CHART}`);
  if ('oidc' in sso) {
    const { clientSecret, enablePKCEAuthentication, azure } = sso.oidc;
    if (!clientSecret && !enablePKCEAuthentication && !azure?.useWorkloadIdentity) {
      const fix = "give it as SecretValue.stored('sso'), or for a public client set enablePKCEAuthentication";
      badProps(subject, 'sso.oidc.clientSecret is missing', fix);
    }
  }
  const grants = rbac?.defaultRole || rbac?.groups || rbac?.policies || getPath(values, ['configs', 'rbac']);
  if (adminEnabled === false && !grants) {
    const fix = "give a group a role: rbac: { groups: { ops: 'role:admin' } }";
    badProps(subject, 'with admin off and no rbac, nobody could manage Argo CD', fix);
  }
}

/** Argo CD resolves a reference only to a Secret with this label. */
export function addSsoSecret(scope: Construct, { secrets }: SignIn): void {
  if (Object.keys(secrets).length === 0) return;
  const labels = { 'app.kubernetes.io/part-of': 'argocd' };
  addObject(scope, 'Secret', { name: SECRET, labels }, { stringData: secrets });
}

/** policy.csv, with a group's name quoted as CSV wants it, since one from LDAP holds commas. */
export function policyOf({ groups, policies }: NonNullable<Checked['rbac']>): string | undefined {
  if (!groups && !policies) return undefined;
  const field = (text: string): string => (/[",]|^\s/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const grants = Object.entries(groups ?? {}).map(([group, role]) => `g, ${field(group)}, ${field(role)}`);
  return [...(policies ?? []), ...grants].map((line) => `${line}\n`).join('');
}
