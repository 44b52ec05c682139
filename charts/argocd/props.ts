import { isIP } from 'node:net';
import {
  isRecord,
  chartEntries,
  DNS_NAME,
  count,
  dnsLabel,
  hostname,
  objectName,
  repositoryUrl,
  secretValue,
  stringMap,
  text,
  localChart,
  remoteChart,
  valuesEntries,
  byShape,
  props,
  KEY_USAGES,
} from 'argosmith/kit';
import * as v from 'valibot';
import { issuerRef, port, positive, releaseVersion } from '../shared/props';

const host = v.pipe(
  v.string(),
  v.check(
    (name) => DNS_NAME.test(name.replace(/^\*\./, '')) || isIP(name) > 0,
    'use a lower-case host name or an IP address',
  ),
);
const entryPoint = v.pipe(v.string(), v.regex(/^[\w-]+$/, "use an entry point's name"));
const fileOrSecret = v.union([text, secretValue], 'use the path of a PEM file, or a SecretValue');

const ingressEntries = {
  /**
   * The name of the Ingress or route.
   * @default that of the server's Service
   */
  name: v.optional(dnsLabel),
  /** Added to the Ingress or HTTPRoute. */
  annotations: v.optional(stringMap),
};

const ingress = v.variant(
  'controller',
  [
    props({
      controller: v.literal('traefik'),
      /** @default 'traefik' */
      className: v.optional(objectName, 'traefik'),
      /** @default 'websecure' */
      httpsEntryPoint: v.optional(entryPoint, 'websecure'),
      /** @default 'web' */
      httpEntryPoint: v.optional(entryPoint, 'web'),
      ...ingressEntries,
    }),
    props({
      controller: v.picklist(['nginx', 'cilium']),
      /** @default the controller's name */
      className: v.optional(objectName),
      ...ingressEntries,
    }),
    props({
      controller: v.literal('gateway'),
      /** The GatewayClass of a Gateway made for Argo CD alone. Give this or `parentRef`. */
      className: v.optional(objectName),
      /** An existing Gateway to attach to, which then brings its own certificate. */
      parentRef: v.optional(
        props({ name: objectName, namespace: v.optional(dnsLabel), sectionName: v.optional(objectName) }),
      ),
      /**
       * The host of the GRPCRoute, which may not share one with an HTTPRoute. `false` leaves it out.
       * @default 'grpc.' and `hostname`
       */
      grpcHostname: v.optional(v.union([hostname, v.literal(false)])),
      /**
       * The port of the HTTP listener, with `className`.
       * @default 80, or 8000 if the class's name holds `traefik`, whose listeners name the ports of its pod
       */
      httpPort: v.optional(port),
      /**
       * The port of the HTTPS listener, with `className`.
       * @default 443, or 8443 if the class's name holds `traefik`
       */
      httpsPort: v.optional(port),
      ...ingressEntries,
    }),
  ],
  "use { controller: 'traefik' }, or 'nginx', 'cilium' or 'gateway'",
);

const termination = {
  /**
   * Where TLS ends. At `ingress`, the server speaks plain HTTP inside the cluster; at `server`, TLS reaches it.
   * @default 'server' with nginx or without an ingress, and otherwise 'ingress'
   */
  termination: v.optional(v.picklist(['ingress', 'server'])),
};

const secretName = {
  /** @default 'argocd-tls', or 'argocd-server-tls' when TLS ends at the server, which reads no other name */
  secretName: v.optional(objectName),
};

export const selfSignedTls = props({
  /** More host names and IP addresses for the certificate. */
  altNames: v.optional(v.array(host), []),
  /** @default 'Argo CD' */
  organization: v.optional(v.pipe(text, v.maxLength(64, 'use at most 64 characters')), 'Argo CD'),
  /** @default 8760, one year */
  validityHours: v.optional(v.pipe(positive, v.maxValue(876_000, 'use at most 876000, a hundred years')), 8760),
  /** @default 2048 */
  rsaBits: v.optional(v.picklist([2048, 3072, 4096]), 2048),
  /** @default ['digital_signature', 'key_encipherment', 'server_auth'] */
  usages: v.optional(v.pipe(v.array(v.picklist(KEY_USAGES)), v.includes('server_auth', "include 'server_auth'")), [
    'digital_signature',
    'key_encipherment',
    'server_auth',
  ]),
  ...secretName,
  ...termination,
});

const ownTls = props({
  /** The certificate or chain in PEM: a path or a SecretValue. */
  certificate: fileOrSecret,
  /** Its RSA or ECDSA key in PEM: a path or a SecretValue. */
  key: fileOrSecret,
  ...secretName,
  ...termination,
});

const existingTls = props({
  /** A TLS Secret that something else puts into Argo CD's namespace. */
  existingSecret: objectName,
  ...termination,
});

const certManagerTls = props({
  /** The cert-manager issuer of a Certificate that is made for Argo CD. `kind` defaults to ClusterIssuer. */
  issuerRef,
  ...secretName,
  ...termination,
});

const repository = props({
  /** The repository's URL. Give this or `urlPrefix`. */
  url: v.optional(
    v.union([
      repositoryUrl,
      v.pipe(v.string(), v.regex(/^[\w.-]+(:\d+)?(\/[\w./-]*)?$/, 'use a URL, or for an OCI registry a host and path')),
    ]),
  ),
  /** Makes these the credentials of every repository whose URL starts with it. */
  urlPrefix: v.optional(repositoryUrl),
  /**
   * The Secret's name.
   * @default made from the URL
   */
  name: v.optional(objectName),
  /** @default 'git' */
  type: v.optional(v.picklist(['git', 'helm', 'oci']), 'git'),
  /** For a Helm repository in an OCI registry. */
  enableOCI: v.optional(v.boolean()),
  /** @default 'git' when there is a password */
  username: v.optional(v.union([text, secretValue])),
  /** A password or token. */
  password: v.optional(secretValue),
  sshPrivateKey: v.optional(secretValue),
  /** The host's lines for known_hosts, as `ssh-keyscan` prints them. Argo CD knows the large public forges already. */
  knownHosts: v.optional(
    v.pipe(
      text,
      v.check((lines) => !lines.includes('PRIVATE KEY'), 'give the output of ssh-keyscan'),
    ),
  ),
  githubAppID: v.optional(v.union([text, positive])),
  githubAppInstallationID: v.optional(v.union([text, positive])),
  githubAppPrivateKey: v.optional(secretValue),
  githubAppEnterpriseBaseUrl: v.optional(repositoryUrl),
});

const configMap = v.custom<Record<string, string | number | boolean>>(
  (input) =>
    isRecord(input) &&
    Object.values(input).every((value) => ['string', 'number', 'boolean', 'undefined'].includes(typeof value)),
  "use flat keys with text, number or boolean values, such as { 'timeout.reconciliation': '60s' }",
);

const upstreamChart = props({
  ...remoteChart.entries,
  repo: v.optional(remoteChart.entries.repo),
  name: v.optional(remoteChart.entries.name),
});

export const argoCdProps = props({
  /** @default 'argocd' */
  namespace: v.optional(dnsLabel, 'argocd'),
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
  /** The name that people reach Argo CD by. */
  hostname: v.optional(hostname),
  /** Serves Argo CD under a path, such as `/argocd`. */
  subPath: v.optional(
    v.pipe(
      v.string(),
      v.regex(/^(\/[\w~-][\w.~-]*)*\/?$/, "use a path such as '/argocd'"),
      v.transform((path) => path.replace(/\/$/, '')),
    ),
  ),
  /** Publishes `hostname` through this controller, which is installed separately. */
  ingress: v.optional(ingress),
  /**
   * The certificate, and where TLS ends. This one setting decides `server.insecure`, the backend's port and the URL. `false` is plain HTTP.
   * @default self-signed
   */
  tls: v.optional(
    byShape(
      [
        [v.literal(false), false],
        [ownTls, 'certificate', 'key'],
        [existingTls, 'existingSecret'],
        [certManagerTls, 'issuerRef'],
      ],
      selfSignedTls,
    ),
  ),
  /**
   * From 1 to 72 bytes. Only its bcrypt hash reaches the cluster.
   * @default Argo CD makes one, in Secret argocd-initial-admin-secret
   */
  adminPassword: v.optional(secretValue),
  /** A bcrypt hash that is in use already, in place of `adminPassword`. Its time in the cluster is left alone. */
  adminPasswordHash: v.optional(secretValue),
  rbac: v.optional(
    props({
      /** The role of everyone who is signed in, such as `role:readonly`. */
      defaultRole: v.optional(v.string()),
      /** Lines of policy.csv. */
      policies: v.optional(v.array(text)),
      /** The OIDC claims that name a user's groups. */
      scopes: v.optional(v.array(v.pipe(v.string(), v.regex(/^[\w:./-]+$/, "use a claim's name")))),
    }),
  ),
  /** Keys of argocd-cm. */
  settings: v.optional(configMap),
  /** Keys of argocd-cmd-params-cm. */
  params: v.optional(configMap),
  /** @default 1 each */
  replicas: v.optional(
    props({
      controller: v.optional(count),
      server: v.optional(count),
      repoServer: v.optional(count),
      applicationSet: v.optional(count),
    }),
  ),
  /** Scales the repo-server on its use of CPU and memory. Its containers get resource requests unless `values` gives them some. */
  repoServerAutoscaling: v.optional(
    props({
      /** @default 1 */
      minReplicas: v.optional(positive),
      /** @default 5 */
      maxReplicas: v.optional(positive),
      /** @default 50 */
      targetCPUUtilizationPercentage: v.optional(positive),
      /** @default 50 */
      targetMemoryUtilizationPercentage: v.optional(positive),
    }),
  ),
  /** Credentials for private repositories, with the keys of Argo CD's repository Secrets. */
  repositories: v.optional(v.array(repository), []),
  /** PEM files of private certificate authorities, by the host name of the git or Helm server. Only certificates are taken from them. */
  certificateAuthorities: v.optional(v.record(hostname, text), {}),
  /**
   * Commits the Secrets of workload charts, encrypted with SOPS to an age key of the cluster's own, and lets Argo CD decrypt them.
   * @default false: they are local files
   */
  sops: v.optional(
    v.union([
      v.boolean(),
      props({
        /** A mirror of the sidecar's image, which must hold `sops` and a shell. */
        image: v.pipe(v.string(), v.regex(/^\w[\w./:@-]*$/, "use an image's name, such as 'example.com/sops:v3'")),
      }),
    ]),
    false,
  ),
  /**
   * Has Applications wait for those that they depend on, and ends a sync that hangs. `false` leaves both settings as the chart
   * has them, so that adopting a running install restarts no pod.
   * @default true
   */
  syncDefaults: v.optional(v.boolean(), true),
  ...valuesEntries,
});

export type ArgoCdProps = v.InferInput<typeof argoCdProps>;
export type Checked = v.InferOutput<typeof argoCdProps>;
export type Repository = v.InferOutput<typeof repository>;
export type IngressProps<C extends string> = Extract<v.InferOutput<typeof ingress>, { controller: C }>;
