import { DNS_NAME, dnsLabel, hostname, objectName, stringMap, byShape, props } from 'argosmith/kit';
import * as v from 'valibot';
import { autoscaling, issuerRef, listOf, positive } from '../shared/props';
import { releaseEntries } from '../shared/upstream';
import { meshReference } from './mesh';

const hostPattern = v.pipe(
  v.string(),
  v.check(
    (host) => DNS_NAME.test(host.replace(/^\*\./, '')),
    'use a lower-case host name, or a wildcard such as *.example.com',
  ),
);

const existingTls = props({
  /** A TLS Secret that something else puts into the gateway's namespace. */
  existingSecret: objectName,
});

const certManagerTls = props({
  /** The cert-manager issuer of the gateway's Certificate. A wildcard name needs a DNS-01 solver. */
  issuerRef,
  /**
   * The names in the certificate.
   * @default `hosts`
   */
  dnsNames: v.optional(listOf(hostPattern)),
  /**
   * The Secret that cert-manager fills.
   * @default the gateway's name and '-tls'
   */
  secretName: v.optional(objectName),
  /**
   * Labels for the Certificate, by which an issuer picks its solver.
   * @default none
   */
  labels: v.optional(stringMap),
});

export const istioGatewayProps = props({
  /** The mesh that it belongs to, waits for and takes its chart's version from. */
  mesh: meshReference,
  /**
   * The name of its Deployment, Service and Gateway.
   * @default the construct's id
   */
  name: v.optional(dnsLabel),
  /**
   * Where its pods and certificate are.
   * @default the mesh's
   */
  namespace: v.optional(dnsLabel),
  /**
   * The hosts that it serves. `*.example.com` and `*` are wildcards.
   * @default ['*']
   */
  hosts: v.optional(listOf(v.union([v.literal('*'), hostPattern])), ['*']),
  /** The certificate: from a cert-manager issuer, or a Secret that exists. */
  tls: byShape([[existingTls, 'existingSecret']], certManagerTls),
  /**
   * The name of an Azure subnet, in which the load balancer is then internal.
   * @default the cloud's default load balancer, which is usually public
   */
  internalSubnet: v.optional(
    v.pipe(v.string(), v.regex(/^[A-Za-z\d][\w.-]{0,79}$/, "use the subnet's name, not its ID or CIDR")),
  ),
  /**
   * The bounds of its pods' autoscaler.
   * @default 1 to 5
   */
  autoscaling: v.optional(autoscaling),
  /**
   * Tells browsers to use only HTTPS for a year, in responses that do not say otherwise.
   * @default true
   */
  hsts: v.optional(v.boolean(), true),
  /**
   * Logs each request to standard output.
   * @default true
   */
  accessLog: v.optional(v.boolean(), true),
  ...releaseEntries,
});

export const routeProps = props({
  /** The host whose requests are routed. */
  hostname,
  /** A Service in the namespace of the chart. */
  service: dnsLabel,
  /** The Service's port. */
  port: v.pipe(positive, v.maxValue(65_535, 'use a port from 1 to 65535')),
});

export type IstioGatewayProps = v.InferInput<typeof istioGatewayProps>;
export type IstioRouteProps = v.InferInput<typeof routeProps>;
export type Checked = v.InferOutput<typeof istioGatewayProps>;
