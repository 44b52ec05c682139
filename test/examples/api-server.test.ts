import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { decoded } from '../support/app';
import { eventually, startProcess } from '../support/processes';
import { describeWith, mustRun } from '../support/programs';
import { objectsIn } from '../support/project';
import { EXAMPLES, exampleProject, needsOf, sourceOf } from './support';

/** The objects as they reach the cluster, with SOPS files decrypted by the cluster's own key. */
function deliveredObjects(project) {
  const decrypt = (path) => {
    const SOPS_AGE_KEY = decoded(project.objects().find(({ metadata }) => metadata.name === 'sops-age'))['keys.txt'];
    return mustRun('sops', ['decrypt', project.path('dist', path)], { env: { ...project.env, SOPS_AGE_KEY } });
  };
  return objectsIn(
    Object.fromEntries(
      Object.entries(project.dist()).map(([path, text]) => [path, path.endsWith('.enc.yaml') ? decrypt(path) : text]),
    ),
  );
}

describeWith([...API_SERVER_PROGRAMS, 'ARGOSMITH_CRDS'], 'an API server with the upstream CRDs', () => {
  let server;
  beforeAll(async () => {
    server = await startApiServer();
    server.mustKubectl(['apply', '--server-side', '-f', process.env.ARGOSMITH_CRDS]);
    server.mustKubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
  }, 300_000);
  afterAll(() => server?.stop());
  const apply = (items, ...flags) =>
    server.mustKubectl(['apply', '--server-side', '--force-conflicts', '--validate=strict', ...flags, '-f', '-'], {
      input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    });

  for (const name of EXAMPLES) {
    describeWith(needsOf(name), `example ${name} on it`, () => {
      test('every object passes strict validation', () => {
        const project = exampleProject(name);
        project.synth();
        const objects = deliveredObjects(project);
        const namespaces = new Set(objects.map(({ metadata }) => metadata.namespace ?? 'default'));
        apply(
          [...namespaces].map((namespace) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } })),
        );
        expect(apply(objects, '--dry-run=server').trim().split('\n')).toHaveLength(objects.length);
      }, 300_000);
    });
  }
});

describeWith(
  [...API_SERVER_PROGRAMS, 'kube-controller-manager'],
  'the token Secrets of example harness-delegate',
  () => {
    let server;
    let manager;
    beforeAll(async () => {
      server = await startApiServer();
      manager = startProcess('kube-controller-manager', [
        `--kubeconfig=${server.kubeconfig}`,
        `--service-account-private-key-file=${server.serviceAccountKey}`,
        `--root-ca-file=${server.caFile}`,
        '--secure-port=0',
        '--leader-elect=false',
        '--controllers=serviceaccount,serviceaccount-token',
      ]);
      await eventually(() => server.get('serviceaccount', 'default'));
    }, 300_000);
    afterAll(() => Promise.all([manager?.stop(), server?.stop()]));

    test('are filled by the controller manager, work, survive a second apply, and end with their account', async () => {
      // Without `repo` one kubectl run delivers everything, and only the order of the files protects the Secrets.
      const project = exampleProject('harness-delegate');
      project.write({ 'main.ts': sourceOf('harness-delegate').replace(/^ *(repo:|new ArgoCd).*/gm, '') });
      project.synth();
      server.mustKubectl(['apply', '--validate=strict', '-f', project.path('dist')]);

      const tokens = () =>
        [
          ['default', 'deployer-token'],
          ['builds', 'builder-token'],
        ].map(([namespace, name]) => decoded(server.get('secret', name, '-n', namespace)).token);
      const filled = await eventually(tokens);
      const userOf = (token) =>
        server.mustKubectl([`--token=${token}`, 'auth', 'whoami', '-o', 'jsonpath={.status.userInfo.username}']);
      expect(filled.map(userOf)).toEqual([
        'system:serviceaccount:default:deployer',
        'system:serviceaccount:builds:builder',
      ]);
      expect(server.mustKubectl([`--token=${filled[0]}`, 'auth', 'can-i', 'create', 'namespaces']).trim()).toBe('yes');

      server.mustKubectl(['apply', '-f', project.path('dist')]);
      expect(tokens()).toEqual(filled);

      // A Secret of the same name would get the same token again, so revoking takes a new account.
      server.mustKubectl(['delete', 'secret', 'deployer-token']);
      server.mustKubectl(['apply', '-f', project.path('dist')]);
      expect(await eventually(tokens)).toEqual(filled);
      server.mustKubectl(['delete', 'serviceaccount', 'deployer']);
      await eventually(() => expect(server.kubectl(['get', 'secret', 'deployer-token']).status).toBe(1));
      server.mustKubectl(['apply', '-f', project.path('dist')]);
      expect(userOf((await eventually(tokens))[0])).toBe('system:serviceaccount:default:deployer');
      await eventually(() => expect(() => userOf(filled[0])).toThrow(/Unauthorized|logged in/));
    }, 300_000);
  },
);
