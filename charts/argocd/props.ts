import {
  byShape,
  chartEntries,
  dnsLabel,
  hostname,
  isRecord,
  localChart,
  props,
  remoteChart,
  secretValue,
  text,
  valuesEntries,
} from 'argosmith/kit';
import * as v from 'valibot';
import { releaseVersion } from '../shared/props';
import { rbac, sso } from './props/access';
import { ingress } from './props/ingress';
import { repository } from './props/repository';
import { replicas, repoServerAutoscaling } from './props/scale';
import { tls } from './props/tls';
import { sealedSecrets } from './sealed-secrets/props';

const configMap = v.custom<Record<string, string | number | boolean>>(
  (input) =>
    isRecord(input) &&
    Object.values(input).every((value) => ['string', 'number', 'boolean', 'undefined'].includes(typeof value)),
  "use flat keys with text, number or boolean values, such as { 'timeout.reconciliation': '60s' }",
);

const upstreamChart = props({
  ...remoteChart.entries,
  /**
   * A mirror of the chart's repository.
   * @default 'https://argoproj.github.io/argo-helm'
   */
  repo: v.optional(remoteChart.entries.repo),
  /**
   * The chart's name there.
   * @default 'argo-cd'
   */
  name: v.optional(remoteChart.entries.name),
});

const subPath = v.pipe(
  v.string(),
  v.regex(/^(\/[\w~-][\w.~-]*)*\/?$/, "use a path such as '/argocd'"),
  v.transform((path) => path.replace(/\/$/, '')),
);

const sopsSidecar = props({
  /** A mirror of the sidecar's image, which must hold `sops` and a shell. */
  image: v.pipe(v.string(), v.regex(/^\w[\w./:@-]*$/, "use an image's name, such as 'example.com/sops:v3'")),
});

export const argoCdProps = props({
  /**
   * Where it runs.
   * @default 'argocd'
   */
  namespace: v.optional(dnsLabel, 'argocd'),
  /**
   * Labels for the namespace, such as `pod-security.kubernetes.io/enforce`.
   * @default none
   */
  namespaceLabels: chartEntries.namespaceLabels,
  /**
   * The upstream chart, 7.0 or later: `{ version }`, or `{ path }` for a local copy. It needs helm.
   * @default the built-in install
   */
  chart: v.optional(byShape([[localChart, 'path']], upstreamChart)),
  /**
   * Argo CD's own version. The built-in install takes any 3.4 or 3.5.
   * @default 'v3.5.13', or under `chart` the chart's own
   */
  version: v.optional(releaseVersion),
  /**
   * The Helm release's name, from which the objects take theirs.
   * @default the construct's id
   */
  releaseName: v.optional(dnsLabel),
  /**
   * The name that people reach Argo CD by.
   * @default none: they use `kubectl port-forward`
   */
  hostname: v.optional(hostname),
  /**
   * Serves Argo CD under a path, such as `/argocd`.
   * @default '/'
   */
  subPath: v.optional(subPath),
  /**
   * Publishes `hostname` through this controller, which is installed separately.
   * @default none
   */
  ingress: v.optional(ingress),
  /**
   * The certificate, and where TLS ends. This alone decides `server.insecure`, the backend's port and the URL.
   * `false` is plain HTTP.
   * @default self-signed
   */
  tls: v.optional(tls),
  /**
   * From 1 to 72 bytes. Only its bcrypt hash reaches the cluster.
   * @default Argo CD makes one, in Secret argocd-initial-admin-secret
   */
  adminPassword: v.optional(secretValue),
  /**
   * A bcrypt hash that is in use already, in place of `adminPassword`. Its time in the cluster is left alone.
   * @default none
   */
  adminPasswordHash: v.optional(secretValue),
  /**
   * `false` turns the account `admin` off, once people sign in another way.
   * @default true
   */
  adminEnabled: v.optional(v.boolean()),
  /**
   * Single sign-on: `{ oidc }`, or under `chart` also `{ dex }`. It needs `hostname`, and `rbac` to grant something.
   * @default only local accounts
   */
  sso: v.optional(sso),
  /**
   * What people may do.
   * @default only `admin` may do anything
   */
  rbac: v.optional(rbac),
  /**
   * Keys of argocd-cm.
   * @default the chart's
   */
  settings: v.optional(configMap),
  /**
   * Keys of argocd-cmd-params-cm.
   * @default the chart's
   */
  params: v.optional(configMap),
  /**
   * The number of pods of each program.
   * @default 1 each
   */
  replicas: v.optional(replicas),
  /**
   * Scales the repo server on its use of CPU and memory. It gets resource requests unless `values` gives it some.
   * @default a fixed number of pods
   */
  repoServerAutoscaling: v.optional(repoServerAutoscaling),
  /**
   * Credentials for private repositories, with the keys of Argo CD's repository Secrets.
   * @default none
   */
  repositories: v.optional(v.array(repository), []),
  /**
   * PEM files of private certificate authorities, by the host name of the git or Helm server. Only certificates are
   * taken from them.
   * @default none
   */
  certificateAuthorities: v.optional(v.record(hostname, text), {}),
  /**
   * Commits every Secret as a SealedSecret. `true` also installs the controller, under a key that the secret state
   * remembers. `{ certificate }` seals for a controller that runs already.
   * @default false
   */
  sealedSecrets: v.optional(sealedSecrets, false),
  /**
   * Commits the Secrets of workload charts, encrypted with SOPS to an age key of the cluster's own, and lets Argo CD
   * decrypt them in a sidecar.
   * @default false
   */
  sops: v.optional(v.union([v.boolean(), sopsSidecar]), false),
  /**
   * Has Applications wait for those that they depend on, and ends a sync that hangs. `false` leaves both settings as
   * the chart has them, so that adopting a running install restarts no pod.
   * @default true
   */
  syncDefaults: v.optional(v.boolean(), true),
  ...valuesEntries,
});

export type ArgoCdProps = v.InferInput<typeof argoCdProps>;
export type Checked = v.InferOutput<typeof argoCdProps>;
