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

/** CRDs that take any spec for each kind that Traefik watches, and its IngressClass. */
export function traefikObjects() {
  const crds = KINDS.map((kind) => {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
    return {
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: `${plural}.traefik.io` },
      spec: {
        group: 'traefik.io',
        scope: 'Namespaced',
        names: { kind, plural },
        versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
      },
    };
  });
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

export function installTraefikCrds(server) {
  server.mustKubectl(['apply', '-f', '-'], {
    input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items: traefikObjects() }),
  });
  server.mustKubectl(['wait', '--for=condition=Established', 'crd', '--all']);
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
export async function startTraefik(server) {
  const [httpPort, httpsPort] = await freePorts(2);
  const providers = ['kubernetesingress', 'kubernetescrd'].map(
    (name) => `--providers.${name}.allowexternalnameservices=true`,
  );
  const args = [
    ...providers,
    '--providers.providersthrottleduration=100ms',
    '--global.checknewversion=false',
    '--global.sendanonymoususage=false',
    `--entrypoints.web.address=127.0.0.1:${httpPort}`,
    `--entrypoints.websecure.address=127.0.0.1:${httpsPort}`,
  ];
  const traefik = startProcess('traefik', args, {
    cwd: tempFolder(),
    env: { KUBECONFIG: server.kubeconfig, KUBERNETES_SERVICE_HOST: undefined },
  });
  return { ...traefik, httpPort, httpsPort };
}

/** A GET to loopback in the name of `host`: over TLS, verified against `ca`, if that is given. */
export function getThrough(port, host, path, ca) {
  return new Promise((resolve, reject) => {
    const options = { host: '127.0.0.1', port, path, ca, servername: host, headers: { host }, agent: false };
    (ca ? httpsRequest : httpRequest)(options, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    )
      .on('error', reject)
      .end();
  });
}
