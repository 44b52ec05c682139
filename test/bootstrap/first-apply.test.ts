import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { REPO } from '../support/files';
import { describeWith, upstreamChart } from '../support/programs';
import { createProject } from '../support/project';
import { runSeedJob } from '../support/seed';
import { installTraefikCrds } from '../support/traefik';

/** The repository's own main.ts, on the chart at `path` if there is one. */
const mainOn = (path) => ({
  'main.ts': readFileSync(join(REPO, 'main.ts'), 'utf8').replace(
    /\/\/ chart: .*/,
    path ? `chart: { path: ${JSON.stringify(path)} },` : '',
  ),
});

const INSTALLS = [
  { name: 'the built-in install', needs: [], isTyped: true },
  { name: 'a small chart', needs: ['helm'], path: join(REPO, 'test/fixtures/small-argo-cd') },
  { name: 'chart 7.3.3', needs: ['helm', 'ARGOSMITH_CHARTS'], path: upstreamChart('argo-cd-7.3.3'), isTyped: true },
  { name: 'chart 10.1.1', needs: ['helm', 'ARGOSMITH_CHARTS'], path: upstreamChart('argo-cd-10.1.1'), isTyped: true },
];

for (const { name, needs, path, isTyped } of INSTALLS) {
  describeWith([...API_SERVER_PROGRAMS, ...needs], `${name} on an empty API server`, () => {
    let server;
    let project;
    const apply = () => server.kubectl(['apply', '-f', 'dist'], { cwd: project.dir });
    const names = (kind) => server.get(kind, '-n', 'argocd').items.map(({ metadata }) => metadata.name);
    beforeAll(async () => {
      project = createProject(mainOn(path));
      project.synth();
      server = await startApiServer();
    });
    afterAll(() => server?.stop());

    test('one kubectl apply succeeds, and so does a second', () => {
      expect(apply()).toMatchObject({ status: 0 });
      expect(apply()).toMatchObject({ status: 0, stdout: expect.not.stringContaining('created') });
    });

    test("the seed Job creates the project and the root Application at once, and Traefik's objects when their CRDs come", () => {
      const job = server
        .get('job', '-n', 'argocd')
        .items.find(({ metadata }) => metadata.name.startsWith('argosmith-seed-'));
      expect(runSeedJob(server, job)).toMatchObject({
        status: 1,
        stderr: expect.stringContaining('no matches for kind "Middleware"'),
      });
      expect([names('appproject'), names('application')]).toEqual([['gitops'], ['root']]);
      installTraefikCrds(server);
      expect(runSeedJob(server, job)).toMatchObject({ status: 0 });
      expect([names('middleware'), names('ingressroute')]).toEqual([
        ['argocd-server-redirect'],
        ['argocd-server-grpc'],
      ]);
    });

    test("every pod waits for Redis's password, which no file holds", () => {
      const containers = server
        .get('deployment,statefulset', '-n', 'argocd')
        .items.flatMap(({ spec }) => spec.template.spec.containers);
      const references = containers
        .flatMap(({ env = [] }) => env)
        .filter((variable) => variable.name === 'REDIS_PASSWORD');
      expect(new Set(references.map(({ valueFrom }) => Boolean(valueFrom.secretKeyRef.optional)))).toEqual(
        new Set([false]),
      );
      expect(names('secret')).not.toContain('argocd-redis');
    });

    (isTyped ? describe : () => {})('its CRDs', () => {
      test.each([
        ['Application', { project: 'default', destination: {}, source: { repoURL: 1 } }],
        [
          'ApplicationSet',
          {
            generators: [{ git: { repoURL: 1, revision: 'a' } }],
            template: { metadata: {}, spec: { project: 'a', destination: {} } },
          },
        ],
      ])('refuse a malformed %s', (kind, spec) => {
        const input = JSON.stringify({
          apiVersion: 'argoproj.io/v1alpha1',
          kind,
          metadata: { name: 'bad', namespace: 'argocd' },
          spec,
        });
        expect(server.kubectl(['apply', '-f', '-'], { input }).stderr).toMatch(/repoURL.* must be of type string/);
      });
    });

    if (isTyped && name !== 'chart 10.1.1') {
      describeWith(['helm', 'ARGOSMITH_CHARTS'], `chart 10.1.1 over ${name}`, () => {
        test('applies in place, and keeps what the server wrote into its Secret', () => {
          const uids = () =>
            Object.fromEntries(
              server
                .get('deployment,statefulset', '-n', 'argocd')
                .items.map(({ metadata }) => [metadata.name, metadata.uid]),
            );
          server.mustKubectl([
            'patch',
            'secret',
            'argocd-secret',
            '-n',
            'argocd',
            '-p',
            '{"stringData":{"server.secretkey":"kept"}}',
          ]);
          const [before, { data }] = [uids(), server.get('secret', 'argocd-secret', '-n', 'argocd')];
          project.write(mainOn(upstreamChart('argo-cd-10.1.1')));
          project.synth();
          expect(apply()).toMatchObject({ status: 0 });
          expect(uids()).toMatchObject(before);
          expect(server.get('secret', 'argocd-secret', '-n', 'argocd').data).toEqual(data);
        });
      });
    }
  });
}
