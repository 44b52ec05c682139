import { execFile } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createHttp2Server } from 'node:http2';
import { connect as connectTcp, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { selfSignedClient } from '../support/client-certificate';
import { eventually } from '../support/processes';
import { describeWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';
import {
  applyObjects,
  getThrough,
  installGatewayApi,
  installTraefikCrds,
  pointServiceAtLoopback,
  startTraefik,
} from '../support/traefik';

const GRPC_PATH = '/version.VersionService/Version';
// Traefik's chart has these ports. Another address of loopback keeps them clear of whatever else runs here.
const address = `127.0.${randomInt(1, 255)}.1`;
const STOCK = {
  address,
  ports: [8000, 8443],
  flags: ['--providers.kubernetesgateway=true', '--entrypoints.websecure.http.tls=true'],
};

const get = (port, host, path, ca, more) => getThrough(port, host, path, ca, { host: address, ...more });

function grpcCall(host, tls) {
  const session = connect(`https://${address}:8443`, { servername: host, ...tls }).on('error', () => {});
  const headers = { ':method': 'POST', ':authority': host, ':path': GRPC_PATH, 'content-type': 'application/grpc' };
  return text(session.request(headers).end()).finally(() => session.destroy());
}

describeWith([...API_SERVER_PROGRAMS, 'traefik'], 'real Traefik', () => {
  const backends = {
    http: createServer((request, response) => response.end(`backend saw ${request.url}`)),
    h2c: createHttp2Server((request, response) => response.end(`HTTP/2 backend saw ${request.url}`)),
  };
  // Like Argo CD's server, one port takes both protocols.
  const front = createTcpServer((socket) =>
    socket.once('data', (start) => {
      const backend = connectTcp(
        backends[start.toString().startsWith('PRI ') ? 'h2c' : 'http'].address().port,
        '127.0.0.1',
      );
      backend.write(start);
      socket.pipe(backend).pipe(socket);
      for (const end of [socket, backend]) end.on('error', () => [socket, backend].forEach((each) => each.destroy()));
    }),
  );
  const listeners = [front, ...Object.values(backends)];
  let server;
  let traefik;
  let stock;
  beforeAll(async () => {
    await Promise.all(listeners.map((backend) => once(backend.listen(0, '127.0.0.1').unref(), 'listening')));
    server = await startApiServer();
    installTraefikCrds(server);
    installGatewayApi(server);
    [traefik, stock] = await Promise.all([startTraefik(server), startTraefik(server, STOCK)]);
  });
  afterAll(async () => {
    await Promise.all([traefik?.stop(), stock?.stop(), server?.stop()]);
    for (const backend of listeners) backend.close();
  });

  describe.each([
    ['at /', 'top', ''],
    ['under /argocd', 'sub', '/argocd'],
  ])('%s', (_title, namespace, subPath) => {
    // kubectl sends this name for TLS and as Host, and it leads to loopback.
    const host = 'localhost';
    let project;
    let ca;
    beforeAll(() => {
      const values = { server: { service: { servicePortHttp: front.address().port } } };
      const props = {
        namespace,
        values,
        hostname: host,
        subPath: subPath || undefined,
        ingress: { controller: 'traefik' },
        tls: { organization: 'Müller & Söhne_' },
      };
      project = createProject({ 'main.ts': mainTs(`new ArgoCd(app, 'argocd', ${JSON.stringify(props)});`) });
      project.synth();
      ca = project.cli(['secret', 'show', 'tls', '--field', 'certificate']).stdout;
      project.write({ 'ca.pem': ca });
      server.mustKubectl(['apply', '-f', 'dist', '-f', 'dist/bootstrap'], { cwd: project.dir });
      pointServiceAtLoopback(server, namespace, 'argocd-server');
    });
    afterAll(() => server.mustKubectl(['delete', 'ingress,ingressroute', '--all', '-n', namespace]));

    test('serves the backend over TLS that a Go client verifies', async () => {
      const flags = [
        '--kubeconfig=/dev/null',
        `--server=https://${host}:${traefik.httpsPort}`,
        '--token=none',
        `--cache-dir=${project.path('cache')}`,
      ];
      const kubectl = (...args) => promisify(execFile)('kubectl', [...flags, ...args]);
      const { stdout } = await eventually(() =>
        kubectl(`--certificate-authority=${project.path('ca.pem')}`, 'get', '--raw', `${subPath}/api/version`),
      );
      expect(stdout).toBe('backend saw /api/version');
      await expect(kubectl('get', '--raw', `${subPath}/api/version`)).rejects.toThrow(/unknown authority/);
    });

    test('takes only its own path', async () => {
      expect((await getThrough(traefik.httpsPort, host, subPath || '/', ca)).body).toBe('backend saw /');
      expect((await getThrough(traefik.httpsPort, host, '/argocdfoo', ca)).status).toBe(subPath ? 404 : 200);
    });

    test('redirects plain HTTP', async () => {
      const { status, headers } = await getThrough(traefik.httpPort, host, `${subPath}/login`);
      expect([status, headers.location]).toEqual([301, `https://${host}${subPath}/login`]);
    });

    test('carries gRPC as HTTP/2', () =>
      eventually(async () => expect(await grpcCall(host, { ca })).toBe(`HTTP/2 backend saw ${GRPC_PATH}`)));
  });

  /** Applies an Argo CD at NAMESPACE.example.com, and gives its certificate. */
  function publish(namespace, props, objects = []) {
    const program = `new ArgoCd(app, 'argocd', ${JSON.stringify({ namespace, hostname: `${namespace}.example.com`, ...props })});
      new Manifests(app, 'guards', { path: 'guards.json', namespace: '${namespace}', bootstrap: true });`;
    const project = createProject({
      'main.ts': mainTs(objects.length > 0 ? program : program.split('\n')[0]),
      'guards.json': JSON.stringify({ apiVersion: 'v1', kind: 'List', items: objects }),
    });
    project.synth();
    server.mustKubectl(['apply', '-f', 'dist', '-f', 'dist/bootstrap'], { cwd: project.dir });
    return project.cli(['secret', 'show', 'tls', '--field', 'certificate']).stdout;
  }

  test("every route demands the client certificate and runs the Middleware that the Ingress's annotations name", async () => {
    const client = selfSignedClient();
    const own = (kind, name, spec) => ({ apiVersion: 'traefik.io/v1alpha1', kind, metadata: { name }, spec });
    const annotations = {
      'traefik.ingress.kubernetes.io/router.tls.options': 'guarded-staff@kubernetescrd',
      'traefik.ingress.kubernetes.io/router.middlewares': 'guarded-mark@kubernetescrd',
      'traefik.ingress.kubernetes.io/router.priority': '500',
    };
    const clientAuth = { clientAuthType: 'RequireAndVerifyClientCert', secretNames: ['staff'] };
    const ca = publish(
      'guarded',
      {
        ingress: { controller: 'traefik', annotations },
        values: { server: { service: { servicePortHttp: front.address().port } } },
      },
      [
        { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'staff' }, stringData: { 'ca.crt': client.cert } },
        own('TLSOption', 'staff', { clientAuth }),
        own('Middleware', 'mark', { addPrefix: { prefix: '/marked' } }),
      ],
    );
    pointServiceAtLoopback(server, 'guarded', 'argocd-server');

    const host = 'guarded.example.com';
    await eventually(async () => {
      expect((await get(8443, host, '/', ca, client)).body).toBe('backend saw /marked/');
      expect(await grpcCall(host, { ca, ...client })).toBe(`HTTP/2 backend saw /marked${GRPC_PATH}`);
    });
    await expect(get(8443, host, '/', ca)).rejects.toThrow(/certificate required/);
    await expect(grpcCall(host, { ca })).rejects.toThrow(/certificate required/);
    expect((await get(8000, host, GRPC_PATH)).status).toBe(301);
  });

  test("serves the Gateway API on its chart's ports", async () => {
    const ca = publish('gateway', { ingress: { controller: 'gateway', className: 'traefik' } });
    // A Gateway follows no ExternalName, and a slice of the type IPv4 takes no loopback address.
    const slice = {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name: 'backend', namespace: 'gateway', labels: { 'kubernetes.io/service-name': 'argocd-server' } },
      addressType: 'FQDN',
      endpoints: [{ addresses: ['127.0.0.1'], conditions: { ready: true } }],
      ports: ['http', 'https'].map((name) => ({ name, port: front.address().port })),
    };
    applyObjects(server, [slice]);

    const host = 'gateway.example.com';
    await eventually(async () => expect((await get(8443, host, '/api', ca)).body).toBe('backend saw /api'));
    expect(await grpcCall(`grpc.${host}`, { ca })).toBe(`HTTP/2 backend saw ${GRPC_PATH}`);
    const { status, headers } = await get(8000, host, '/login');
    expect([status, headers.location]).toEqual([301, `https://${host}/login`]);
  });
});
