import { mkdirSync, symlinkSync } from 'node:fs';
import { platformFiles } from '../commands/import/argocd/support';
import { describeWith, mustRun } from '../support/programs';
import { CLI, createProject, mainTs } from '../support/project';
import { WORLD_PROGRAMS, startWorld } from './support/world';

const KINDS = 'namespaces,deployments,replicasets,pods,configmaps,secrets,pvc,crds,widgets,appprojects,applications';
const STAYING = ['blue', 'cache', 'green', 'infra', 'script', 'shop', 'web'];

describeWith([...WORLD_PROGRAMS, 'helm', 'kustomize', 'npx'], 'a running app of apps and ApplicationSet', () => {
  let world, before, printed;
  beforeAll(async () => (world = await startWorld({ applicationSets: true })));
  afterAll(() => world.stop());

  const uids = () =>
    Object.fromEntries(
      world.server
        .get(KINDS, '-A')
        .items.map(({ kind, metadata }) => [`${kind} ${metadata.namespace ?? ''}/${metadata.name}`, metadata.uid]),
    );
  const inProject = (script) => mustRun('sh', ['-ec', script], { cwd: world.project.dir, env: world.project.env });
  const healthy = (names) =>
    world.until(() => {
      const states = Object.entries(world.applications()).map(([name, { status, operation }]) => [
        name,
        status?.sync.status,
        operation,
      ]);
      world.refresh(states.filter(([, status, operation]) => status !== 'Synced' && !operation).map(([name]) => name));
      expect(states.sort()).toEqual(names.toSorted().map((name) => [name, 'Synced', undefined]));
    });

  test('run on an Argo CD that something else installed', async () => {
    const { project, git, server } = world;
    const installer = createProject({
      'ca.pem': mustRun('cat', [git.caFile]),
      'main.ts': mainTs(`new ArgoCd(app, 'argocd', { ${world.access} });`),
    });
    installer.synth([], { env: { GIT_TOKEN: project.env.GIT_TOKEN } });
    server.mustKubectl(['apply', '-f', installer.path('dist')]);
    project.write({ ...platformFiles(git.url), 'package.json': '{ "dependencies": { "argosmith": "0.1.0" } }' });
    world.commit();
    await world.until(() => world.apply('argocd/root.yaml'));
    await healthy(['root', ...STAYING]);
    await world.until(() => {
      const pods = server.get('pods', '-A').items.filter(({ metadata }) => metadata.namespace !== 'argocd');
      expect(pods.map(({ metadata }) => metadata.namespace).sort()).toEqual(['blue', 'cache', 'green', 'shop', 'web']);
    });
    // The pod of Argo CD's own finished Job expires by itself.
    before = Object.fromEntries(Object.entries(uids()).filter(([name]) => !/^Pod .*secret-init/.test(name)));
  });

  test('the import refuses files that lack the root above them', () => {
    const args = ['import', 'argocd', 'argocd/apps.yaml', '--no-install', '--context=test', `--repo=${world.git.url}`];
    expect(world.project.cli(args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('the Application root makes it'),
    });
  });

  test('the import finds nothing that would change', () => {
    const { project, git } = world;
    mkdirSync(project.path('node_modules/.bin'), { recursive: true });
    symlinkSync(CLI, project.path('node_modules/.bin/argosmith'));
    printed = inProject(
      `kubectl get applications,applicationsets,appprojects -A -o yaml | npx argosmith import argocd - --no-install --context test --repo ${git.url}`,
    );
    expect(printed).toContain('converted 7 of 8 Applications');
    expect(printed).toMatch(/^all \d+ objects are as they run in context test$/m);
  });

  test('are taken over by the printed steps, and every object stays', async () => {
    const { project, server } = world;
    for (const [key, value] of [
      ['user.name', 'Test'],
      ['user.email', 'test@example.com'],
      ['push.default', 'current'],
    ])
      project.git('config', key, value);
    // A person takes a while over each step, in which Argo CD may act.
    for (const step of printed.match(/^ {7}\S.*/gm)) {
      inProject(step);
      world.refresh();
      inProject('sleep 2');
    }
    await world.synced(['root-2', ...STAYING]);

    const { 'Application argocd/root': _root, ...others } = before;
    expect(uids()).toMatchObject(others);
    const ownPods = (all) => Object.keys(all).filter((name) => /^Pod (?!argocd\/)/.test(name));
    expect(ownPods(uids())).toEqual(ownPods(before));
    expect(server.get('applicationsets', '-A').items).toEqual([]);
    expect(server.get('namespace', 'shop').metadata.labels).toMatchObject({ team: 'a' });
    expect(world.applications().blue).toMatchObject({
      spec: { source: { path: 'dist/workloads/blue' }, syncPolicy: { automated: { prune: true, selfHeal: true } } },
    });
    expect(world.applications().web.spec.sources).toBeUndefined();
  });

  test('follow main.ts from then on, without their old files', async () => {
    const { project, server } = world;
    project.git('rm', '-r', '-q', 'argocd');
    project.write({ 'values/web.yaml': 'tag: "4"\ntagg: "3"\n' });
    project.synth();
    world.commit();
    await world.synced(['root-2', ...STAYING]);
    expect(server.get('deployment', 'web', '-n', 'web').spec.template.spec.containers[0].image).toBe(
      'example.com/web:4',
    );
    const lasting = Object.entries(before).filter(([name]) => !/^(Application argocd\/root|Pod web\/.*)$/.test(name));
    expect(uids()).toMatchObject(Object.fromEntries(lasting));
  });
});
