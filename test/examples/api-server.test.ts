import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { decoded } from '../support/app';
import { eventually, startProcess } from '../support/processes';
import { describeWith, mustRun } from '../support/programs';
import { objectsIn } from '../support/project';
import { EXAMPLES, createNamespaces, exampleProject, needsOf, strictDryRun } from './support';

/** The objects as they reach the cluster, with SOPS files decrypted by the cluster's own key. */
function deliveredObjects(project) {
  const decrypt = (path) => {
    const SOPS_AGE_KEY = decoded(project.objects().find(({ metadata }) => metadata.name === 'sops-age'))['keys.txt'];
    return mustRun('sops', ['decrypt', project.path('dist', path)], { env: { ...project.env, SOPS_AGE_KEY } });
  };
  return objectsIn(Object.fromEntries(Object.entries(project.dist()).map(([path, text]) => [path, path.endsWith('.enc.yaml') ? decrypt(path) : text])));
}

describeWith([...API_SERVER_PROGRAMS, 'ARGOSMITH_CRDS'], 'an API server with the upstream CRDs', () => {
  let server;
  beforeAll(async () => {
    server = await startApiServer();
    server.mustKubectl(['apply', '--server-side', '-f', process.env.ARGOSMITH_CRDS]);
    server.mustKubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
  }, 300_000);
  afterAll(() => server?.stop());

  for (const name of EXAMPLES) {
    describeWith(needsOf(name), `example ${name} on it`, () => {
      test('every object passes strict validation', () => {
        const project = exampleProject(name);
        project.synth();
        const objects = deliveredObjects(project);
        createNamespaces(server, objects);
        expect(server.mustKubectl(...strictDryRun(objects)).trim().split('\n')).toHaveLength(objects.length);
      }, 300_000);
    });
  }
});

describeWith([...API_SERVER_PROGRAMS, 'kube-controller-manager'], 'the token Secrets of example harness-delegate', () => {
  let server;
  let manager;
  beforeAll(async () => {
    server = await startApiServer();
    manager = startProcess('kube-controller-manager', [
      `--kubeconfig=${server.kubeconfig}`, `--service-account-private-key-file=${server.serviceAccountKey}`, `--root-ca-file=${server.caFile}`,
      '--secure-port=0', '--leader-elect=false', '--controllers=serviceaccount,serviceaccount-token',
    ]);
    await eventually(() => server.get('serviceaccount', 'default'));
  }, 300_000);
  afterAll(() => Promise.all([manager?.stop(), server?.stop()]));

  test('are filled by the controller manager, work, and survive a second apply', async () => {
    // Without `repo` one kubectl run delivers everything, and only the order of the files protects the Secrets.
    const project = exampleProject('harness-delegate');
    project.write({ 'main.ts': mustRun('grep', ['-v', '-e', 'repo:', '-e', 'new ArgoCd', project.path('main.ts')]) });
    project.synth();
    server.mustKubectl(['apply', '--validate=strict', '-f', project.path('dist')]);

    const tokens = () => [['default', 'deployer-token'], ['builds', 'builder-token']].map(([namespace, name]) => decoded(server.get('secret', name, '-n', namespace)).token);
    const filled = await eventually(tokens);
    const userOf = (token) => server.mustKubectl([`--token=${token}`, 'auth', 'whoami', '-o', 'jsonpath={.status.userInfo.username}']);
    expect(filled.map(userOf)).toEqual(['system:serviceaccount:default:deployer', 'system:serviceaccount:builds:builder']);
    expect(server.mustKubectl([`--token=${filled[0]}`, 'auth', 'can-i', 'create', 'namespaces']).trim()).toBe('yes');

    server.mustKubectl(['apply', '-f', project.path('dist')]);
    expect(tokens()).toEqual(filled);
  }, 300_000);
});
