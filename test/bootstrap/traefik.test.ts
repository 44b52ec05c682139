import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect, createServer as createHttp2Server } from 'node:http2';
import { connect as connectTcp, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { eventually } from '../support/processes';
import { describeWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';
import { getThrough, installTraefikCrds, pointServiceAtLoopback, startTraefik } from '../support/traefik';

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
  beforeAll(async () => {
    await Promise.all(listeners.map((backend) => once(backend.listen(0, '127.0.0.1').unref(), 'listening')));
    server = await startApiServer();
    installTraefikCrds(server);
    traefik = await startTraefik(server);
  });
  afterAll(async () => {
    await Promise.all([traefik?.stop(), server?.stop()]);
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

    test('carries gRPC as HTTP/2', async () => {
      const session = connect(`https://127.0.0.1:${traefik.httpsPort}`, { ca, servername: host });
      const path = '/version.VersionService/Version';
      const call = () =>
        text(
          session
            .request({ ':method': 'POST', ':authority': host, ':path': path, 'content-type': 'application/grpc' })
            .end(),
        );
      await eventually(async () => expect(await call()).toBe(`HTTP/2 backend saw ${path}`)).finally(() =>
        session.destroy(),
      );
    });
  });
});
