import { existsSync, readFileSync, rmSync } from 'node:fs';
import { Manifests } from 'argosmith';
import { sha256 } from '../../../src/base/hash';
import { configMap, testApp } from '../../support/app';
import { createProject } from '../../support/project';
import { startFileServer } from './support';

let server;
beforeAll(async () => (server = await startFileServer()));
afterAll(() => server.stop());

const projectFor = (path) =>
  createProject({
    'main.ts': `import { GitOpsApp, Manifests } from 'argosmith';
const app = new GitOpsApp();
new Manifests(app, 'm', { url: '${server.url}${path}', namespace: 'shop' });
app.synth();`,
  });

test('a URL is pinned, needs no network afterwards, and cannot change unseen', () => {
  const text = JSON.stringify(configMap('a'));
  server.publish({ 'a.yaml': text });
  const project = projectFor('/moved');
  expect(project.cli(['check']).output).toContain(`has no pin for ${server.url}/moved`);
  expect(project.cli(['synth'])).toMatchObject({
    status: 0,
    stderr: `downloading ${server.url}/moved\ndownloaded ${server.url}/moved (1 KiB)\n`,
  });
  expect(JSON.parse(readFileSync(project.path('argosmith.lock'), 'utf8')).files).toEqual([
    { url: `${server.url}/moved`, digest: `sha256:${sha256(text)}` },
  ]);
  const [requests, dist] = [server.requests(), project.dist()];
  expect(project.objects()).toContainEqual(expect.objectContaining({ kind: 'ConfigMap', data: { key: 'value' } }));
  project.synth();
  expect(server.requests()).toEqual(requests);

  rmSync(project.path('.argosmith'), { recursive: true });
  expect([project.cli(['check']).status, existsSync(project.path('.argosmith'))]).toEqual([0, false]);
  server.publish({ 'a.yaml': JSON.stringify(configMap('b')) });
  expect(project.cli(['synth'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('but argosmith.lock pins'),
  });
  expect(project.dist()).toEqual(dist);
});

test.each([
  ['/none.yaml', 'answers with HTTP status 404'],
  ['/page', 'is a web page'],
  ['/endless', 'larger than the limit of 32 MiB'],
])('%s is refused, and not pinned', (path, message) => {
  const project = projectFor(path);
  expect(project.cli(['synth'])).toMatchObject({ status: 2, stderr: expect.stringMatching(`main.ts:3 .*${message}`) });
  expect(existsSync(project.path('argosmith.lock'))).toBe(false);
});

test('a finding points at the line of the download', () => {
  server.publish({ 'bad.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndatta: {}\n' });
  expect(projectFor('/bad.yaml').cli(['synth']).stderr).toContain(`${server.url}/bad.yaml:4`);
});

test.each([
  [{}, 'set path or url'],
  [{ path: 'https://example.com/a.yaml' }, 'give it as url'],
  [{ url: 'https://me:hunter2@example.com/a.yaml' }, /^(?!.*hunter2).*take the credentials out/],
])('%j is refused', (props, message) => {
  expect(() => new Manifests(testApp(), 'm', props)).toThrow(message);
});
