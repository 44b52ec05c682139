import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text } from 'node:stream/consumers';
import { tempFolder } from './files';
import { freePorts, startProcess } from './processes';

const KINDS = [
  'IngressRoute',
  'IngressRouteTCP',
  'IngressRouteUDP',
  'Middleware',
  'MiddlewareTCP',
  'ServersTransport',
  'ServersTransportTCP',
  'TLSOption',
  'TLSStore',
  'TraefikService',
];

const GATEWAY_KINDS = {
  GatewayClass: 'gatewayclasses',
  Gateway: 'gateways',
  HTTPRoute: 'httproutes',
  GRPCRoute: 'grpcroutes',
  TLSRoute: 'tlsroutes',
  ReferenceGrant: 'referencegrants',
  BackendTLSPolicy: 'backendtlspolicies',
};

/** A CRD that takes any spec. */
function openCrd(group, kind, plural, versions) {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
    spec: {
      group,
      scope: kind === 'GatewayClass' ? 'Cluster' : 'Namespaced',
      names: { kind, plural },
      versions: versions.map((name, index) => ({
        name,
        served: true,
        storage: index === 0,
        schema,
        subresources: { status: {} },
      })),
    },
  };
}

/** CRDs for each kind of Traefik's own, and its IngressClass. */
export function traefikObjects() {
  const crds = KINDS.map((kind) => openCrd('traefik.io', kind, `${kind.toLowerCase()}s`, ['v1alpha1']));
  return [
    ...crds,
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'IngressClass',
      metadata: { name: 'traefik' },
      spec: { controller: 'traefik.io/ingress-controller' },
    },
  ];
}

export function applyObjects(server, items) {
  server.mustKubectl(['apply', '-f', '-'], { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
}

export function installTraefikCrds(server) {
  applyObjects(server, traefikObjects());
  server.mustKubectl(['wait', '--for=condition=Established', 'crd', '--all']);
}

/** The Gateway API's kinds that Traefik watches, and its GatewayClass. */
export function installGatewayApi(server) {
  const group = 'gateway.networking.k8s.io';
  const crds = Object.entries(GATEWAY_KINDS).map(([kind, plural]) => openCrd(group, kind, plural, ['v1', 'v1beta1']));
  applyObjects(server, crds);
  server.mustKubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  const spec = { controllerName: 'traefik.io/gateway-controller' };
  applyObjects(server, [{ apiVersion: `${group}/v1`, kind: 'GatewayClass', metadata: { name: 'traefik' }, spec }]);
}

/** Swaps a Service for one that leads to loopback. Traefik then dials the Service's own port, so the backend must listen there. */
export function pointServiceAtLoopback(server, namespace, name) {
  const ports = server
    .get('service', name, '-n', namespace)
    .spec.ports.map((entry) => ({ name: entry.name, port: entry.port }));
  const service = {
    apiVersion: 'v1',
    kind: 'Service',
    metadata: { name, namespace },
    spec: { type: 'ExternalName', externalName: 'localhost', ports },
  };
  server.mustKubectl(['delete', 'service', name, '-n', namespace]);
  server.mustKubectl(['create', '-f', '-'], { input: JSON.stringify(service) });
}

/** Real Traefik on loopback, reading Ingresses and its own kinds from `server`. */
export async function startTraefik(server, { address = '127.0.0.1', ports = undefined, flags = [] } = {}) {
  const [httpPort, httpsPort] = ports ?? (await freePorts(2));
  const providers = ['kubernetesingress', 'kubernetescrd'].map(
    (name) => `--providers.${name}.allowexternalnameservices=true`,
  );
  const args = [
    ...providers,
    '--providers.providersthrottleduration=100ms',
    '--global.checknewversion=false',
    '--global.sendanonymoususage=false',
    `--entrypoints.web.address=${address}:${httpPort}`,
    `--entrypoints.websecure.address=${address}:${httpsPort}`,
    ...flags,
  ];
  const traefik = startProcess('traefik', args, {
    cwd: tempFolder(),
    env: { KUBECONFIG: server.kubeconfig, KUBERNETES_SERVICE_HOST: undefined },
  });
  return { ...traefik, httpPort, httpsPort };
}

/** A GET to loopback in the name of `host`: over TLS, verified against `ca`, if that is given. */
export function getThrough(port, host, path, ca, more = {}) {
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port, path, ca, servername: host, headers: { host }, agent: false, ...more };
    (ca ? httpsRequest : httpRequest)(options, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    )
      .on('error', reject)
      .end();
  });
}
