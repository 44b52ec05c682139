import { dnsLabel, hostname, objectName, props, stringMap } from 'argosmith/kit';
import * as v from 'valibot';
import { port } from '../../shared/props';

const entryPoint = v.pipe(v.string(), v.regex(/^[\w-]+$/, "use an entry point's name"));

const ingressEntries = {
  /**
   * The name of the Ingress or route.
   * @default that of the server's Service
   */
  name: v.optional(dnsLabel),
  /**
   * Added to the Ingress or HTTPRoute. Traefik's `router.*` annotations hold for gRPC too.
   * @default none
   */
  annotations: v.optional(stringMap),
};

const traefikIngress = props({
  /** An Ingress, a redirect from plain HTTP, and an IngressRoute for gRPC. */
  controller: v.literal('traefik'),
  /**
   * The IngressClass.
   * @default 'traefik'
   */
  className: v.optional(objectName, 'traefik'),
  /**
   * Traefik's entry point for TLS.
   * @default 'websecure'
   */
  httpsEntryPoint: v.optional(entryPoint, 'websecure'),
  /**
   * Traefik's entry point for plain HTTP.
   * @default 'web'
   */
  httpEntryPoint: v.optional(entryPoint, 'web'),
  ...ingressEntries,
});

const annotatedIngress = props({
  /** One Ingress. `nginx` is ingress-nginx, which is retired. */
  controller: v.picklist(['nginx', 'cilium']),
  /**
   * The IngressClass.
   * @default the controller's name
   */
  className: v.optional(objectName),
  ...ingressEntries,
});

const parentRef = props({
  /** The Gateway's name. */
  name: objectName,
  /**
   * The Gateway's namespace.
   * @default that of Argo CD
   */
  namespace: v.optional(dnsLabel),
  /**
   * Its HTTPS listener. Required unless `tls` is false.
   * @default every listener
   */
  sectionName: v.optional(objectName),
});

const gatewayIngress = props({
  /** An HTTPRoute and a GRPCRoute of the Gateway API. */
  controller: v.literal('gateway'),
  /**
   * The GatewayClass of a Gateway made for Argo CD alone.
   * @default none: give `parentRef`
   */
  className: v.optional(objectName),
  /**
   * An existing Gateway to attach to, which then brings its own certificate.
   * @default none: give `className`
   */
  parentRef: v.optional(parentRef),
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
});

export const ingress = v.variant(
  'controller',
  [traefikIngress, gatewayIngress, annotatedIngress],
  "use { controller: 'traefik' }, or 'gateway', 'cilium' or 'nginx'",
);

export type IngressProps<C extends string> = Extract<v.InferOutput<typeof ingress>, { controller: C }>;
