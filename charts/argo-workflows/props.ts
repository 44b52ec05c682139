import { dnsLabel, freeForm, text, byShape, props } from 'argosmith/kit';
import * as v from 'valibot';
import { publishEntries } from '../istio/publish';
import { httpUrl, issuedSecret, listOf, releaseVersion } from '../shared/props';
import { releaseEntries, sourceEntries } from '../shared/upstream';

const ssoEntries = {
  /** The server's name at the provider. */
  clientId: v.union([text, issuedSecret]),
  /** The secret that the provider issued for it. */
  clientSecret: issuedSecret,
  /** The groups that may manage workflows in `workflowNamespaces`. For Entra ID, their object IDs. */
  adminGroups: listOf(text),
  /**
   * The groups that may look at them.
   * @default none
   */
  viewerGroups: v.optional(listOf(text)),
  /**
   * Lets anyone sign in, with no rights but those that a namespace grants through annotated ServiceAccounts of its own.
   * @default false: people in none of the groups are refused
   */
  delegateToNamespaces: v.optional(v.boolean(), false),
};

const entraSso = props({
  /** The Entra ID tenant. Its app registration must send the groups claim. */
  tenantId: v.pipe(
    v.string(),
    v.regex(/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i, "use the tenant's ID, a UUID; tokens name no other issuer"),
    v.toLowerCase(),
  ),
  ...ssoEntries,
});

const oidcSso = props({
  /** Any other OpenID Connect provider. */
  issuer: httpUrl,
  /**
   * The scopes to ask for.
   * @default ['profile', 'email', 'groups']
   */
  scopes: v.optional(v.array(text), ['profile', 'email', 'groups']),
  ...ssoEntries,
});

const azureBlob = props({
  /** The account's name. */
  storageAccount: v.pipe(v.string(), v.regex(/^[a-z\d]{3,24}$/, 'use 3 to 24 lower-case letters and digits')),
  /** One of its access keys. */
  accountKey: issuedSecret,
  /**
   * The account's blob service.
   * @default the account's endpoint in Azure's public cloud
   */
  endpoint: v.optional(httpUrl),
  /**
   * The container for artifacts.
   * @default 'workflows'
   */
  container: v.optional(
    v.pipe(dnsLabel, v.minLength(3, 'use at least 3 characters'), v.excludes('--', 'use single hyphens')),
    'workflows',
  ),
  /**
   * Keeps the logs of steps there too.
   * @default true
   */
  archiveLogs: v.optional(v.boolean(), true),
});

export const argoWorkflowsProps = props({
  /**
   * Where the server and the controller run.
   * @default 'argo-workflows'
   */
  namespace: v.optional(dnsLabel, 'argo-workflows'),
  /**
   * More namespaces that workflows run in. Each gets their ServiceAccount, the groups' roles and the artifact store's
   * key.
   * @default only `namespace`
   */
  workflowNamespaces: v.optional(v.array(dnsLabel), []),
  /**
   * Fields of a Workflow's spec that hold unless it sets them, such as `activeDeadlineSeconds`.
   * @default none
   */
  workflowDefaults: v.optional(freeForm),
  ...publishEntries,
  /**
   * Single sign-on, by `tenantId` or `issuer`. It needs `hostname`.
   * @default people bring a Kubernetes token
   */
  sso: v.optional(byShape([[oidcSso, 'issuer']], entraSso)),
  /**
   * An Azure Blob container as the artifact store.
   * @default none
   */
  azureBlob: v.optional(azureBlob),
  /**
   * Argo Workflows' own version.
   * @default 'v4.0.18', or with another `chart` the chart's own
   */
  version: v.optional(releaseVersion),
  ...sourceEntries,
  ...releaseEntries,
});

export type ArgoWorkflowsProps = v.InferInput<typeof argoWorkflowsProps>;
export type Sso = v.InferOutput<typeof entraSso | typeof oidcSso>;
export type AzureBlob = v.InferOutput<typeof azureBlob>;
