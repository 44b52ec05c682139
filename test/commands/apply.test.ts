import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { configMap, decoded, REPO_PROPS, secret } from '../support/app';
import { tempFolder } from '../support/files';
import { chartSource, deployment, widget, widgetCrd } from '../support/objects';
import { describeWith, findProgram } from '../support/programs';
import { createProject, mainTs } from '../support/project';

describeWith(API_SERVER_PROGRAMS, 'apply and diff --live', () => {
  let server;
  beforeAll(async () => (server = await startApiServer()));
  afterAll(() => server?.stop());

  function synthesized(body, props = {}) {
    const project = createProject();
    project.env.KUBECONFIG = server.kubeconfig;
    const edit = (next) => [project.write({ 'main.ts': mainTs(next, JSON.stringify(props)) }), project.synth()];
    edit(body);
    return { ...project, edit, apply: (flags = [], input = '') => project.cli(['apply', ...flags], { input }) };
  }
  const failure = (status, message) => ({ status, stderr: expect.stringContaining(message) });
  const hasNamespace = (name) => server.kubectl(['get', 'namespace', name]).status === 0;

  test('shows target and plan, changes nothing until told, and applies a CRD and its objects in one run', () => {
    const project = synthesized(
      chartSource('web', [widgetCrd(), widget('one'), configMap('settings')], { namespace: 'first' }),
    );
    const { status, stdout } = project.apply(['--dry-run']);
    expect([status, ...stdout.split('\n')]).toEqual(
      expect.arrayContaining([
        0,
        '+ Widget first/one',
        '  3. custom resources: 1 object',
        `target: context test (${server.url})`,
      ]),
    );
    for (const answer of ['', 'n\n'])
      expect(project.apply([], answer)).toMatchObject(failure(2, 'nothing was applied'));
    expect(hasNamespace('first')).toBe(false);

    expect(project.apply([], 'y\n').status).toBe(0);
    expect([server.get('widget', 'one', '-n', 'first').spec, server.get('jobs', '-A').items]).toEqual([
      { size: 1 },
      [],
    ]);
    expect(server.mustKubectl(['apply', '-f', project.path('dist')])).toContain('configmap/settings unchanged');
    expect(project.apply(['--yes']).stdout).toMatch(/^no differences/);
  });

  test('tries again where Argo CD made or deleted a hook between two requests of kubectl', () => {
    const project = synthesized(chartSource('web', [configMap('settings')], { namespace: 'race' }));
    // The race cannot be timed, so a wrapper gives kubectl's words for it, once each.
    const folder = tempFolder({
      'race.1': 'Error from server (AlreadyExists): error when creating "STDIN": jobs.batch "init" already exists\n',
      'race.2':
        'Error from server (NotFound): error when applying patch:\n{}\nto:\nResource: "jobs"\nName: "init"\nfor: "STDIN": error when patching "STDIN": jobs.batch "init" not found\n',
      kubectl: `#!/bin/sh\ncase "$*" in *' apply '*) for file in "\${0%/*}"/race.*; do [ -e "$file" ] && cat "$file" >&2 && rm "$file" && exit 1; done;; esac\nexec ${findProgram('kubectl')} "$@"`,
    });
    chmodSync(join(folder, 'kubectl'), 0o755);
    const { status, stdout } = project.cli(['apply', '--yes'], { env: { PATH: `${folder}:${process.env.PATH}` } });
    expect([status, stdout.match(/already exists|not found/g), hasNamespace('race')]).toEqual([
      0,
      ['already exists', 'not found'],
      true,
    ]);
  });

  test('refuses a dist/ that is out of date', () => {
    const project = synthesized(chartSource('web', [configMap('settings')], { namespace: 'stale' }));
    project.write({ 'main.ts': mainTs(chartSource('web', [configMap('other')], { namespace: 'stale' })) });
    expect([project.apply(['--yes']), hasNamespace('stale')]).toMatchObject([failure(1, 'run argosmith synth'), false]);
  });

  test('diff --live shows hand edits, dropped fields and immutable fields, and masks Secrets', () => {
    const chart = (objects) => chartSource('web', objects, { namespace: 'live' });
    const project = synthesized(
      chart([deployment('web'), configMap('settings', { a: '1', b: '2' }), secret('token', { token: 'first-value' })]),
    );
    expect(project.apply(['--yes']).status).toBe(0);
    expect(project.cli(['diff', '--live']).status).toBe(0);

    server.mustKubectl(['set', 'image', 'deployment/web', 'web=example.com/app:0', '-n', 'live']);
    const web = deployment('web');
    web.spec.selector.matchLabels.tier = web.spec.template.metadata.labels.tier = 'front';
    project.edit(
      chart([web, configMap('settings', { a: '1' }), secret('token', { token: 'second-value' }), configMap('new')]),
    );
    expect(project.cli(['diff', '--live']).output.split('\n')).toEqual([
      'Cannot change in place',
      '~ Deployment live/web',
      '    + spec.selector.matchLabels.tier: front  IMMUTABLE: the cluster will refuse this change',
      '',
      'Images',
      '~ example.com/app: 0 -> 1  in Deployment live/web',
      '',
      'Restarts',
      '~ Deployment live/web  for image, labels',
      '',
      'Other changes',
      '+ ConfigMap live/new',
      '~ ConfigMap live/settings',
      '    - data.b: "2"',
      '~ Deployment live/web',
      '    + spec.template.metadata.labels.tier: front',
      '~ Secret live/token',
      '    ~ data.token: *** -> ***',
      '',
      'main.ts against context test: 1 added, 3 changed; 1 object cannot be changed in place',
      '',
    ]);
    expect(project.apply(['--yes'])).toMatchObject(failure(2, 'field is immutable'));
  });

  test("a refusal does not quote the Secret, although kubectl's does", () => {
    const chart = (token) => chartSource('web', [secret('token', { token })], { namespace: 'frozen' });
    const project = synthesized(chart('first-value'));
    project.apply(['--yes']);
    server.mustKubectl(['create', 'serviceaccount', 'reader', '-n', 'frozen']);
    const user = server.kubeconfigOf('frozen', 'reader');
    server.mustKubectl(['create', 'clusterrole', 'reader', '--verb=get', '--resource=secrets,namespaces']);
    server.mustKubectl([
      'create',
      'clusterrolebinding',
      'reader',
      '--clusterrole=reader',
      '--serviceaccount=frozen:reader',
    ]);
    project.edit(chart('second-value'));
    expect(server.kubectl(['apply', '-f', project.path('dist'), `--kubeconfig=${user}`]).stderr).toContain(
      btoa('second-value'),
    );
    const result = project.apply(['--yes', '--kubeconfig', user]);
    expect(result).toMatchObject(failure(2, 'cannot patch resource "secrets"'));
    expect(result.output).not.toMatch(new RegExp(`second-value|${btoa('second-value')}`));
  });

  describe('Argo CD', () => {
    const ARGOCD =
      "new ArgoCd(app, 'argocd', { hostname: 'argocd.example.com', ingress: { controller: 'traefik' }, adminPassword: SecretValue.generated() });";
    const hash = () => decoded(server.get('secret', 'argocd-secret', '-n', 'argocd'))['admin.password'];
    let project;

    test('cannot be missing when there is a repository', () => {
      expect(synthesized('', REPO_PROPS).apply(['--yes'])).toMatchObject(failure(2, 'has no Argo CD'));
    });

    test('is waited for, and a second run goes on where the first gave up', () => {
      project = synthesized(ARGOCD, REPO_PROPS);
      project.git('init');
      // The time may run out as early as in the wait for CRDs.
      project.apply(['--yes', '--timeout', '0']);
      const first = project.apply(['--yes', '--timeout', '1s']);
      expect(first).toMatchObject(
        failure(2, 'of waiting for Argo CD: Deployment argocd/argocd-applicationset-controller'),
      );
      expect(first.stderr).toContain('dist has uncommitted changes');
      expect(server.get('application', 'root', '-n', 'argocd').spec.source.path).toBe('dist');

      for (const { kind, metadata } of server.get('deployments,statefulsets', '-n', 'argocd').items) {
        const status = { observedGeneration: metadata.generation, replicas: 1, updatedReplicas: 1, readyReplicas: 1 };
        server.mustKubectl([
          'patch',
          kind,
          metadata.name,
          '-n',
          'argocd',
          '--subresource=status',
          '--type=merge',
          '-p',
          JSON.stringify({ status }),
        ]);
      }
      const { status, stdout } = project.apply(['--yes']);
      expect(status).toBe(0);
      expect(stdout).toContain(
        'left for Argo CD, as the cluster has no CRD for it yet: Middleware argocd/argocd-server-redirect',
      );
      expect(stdout).toMatch(
        /URL +https:\/\/argocd.example.com\nuser +admin\npassword +argosmith secret show argocd\/admin-password\n$/,
      );
    });

    test('keeps its generated Secrets against a project with other ones, unless asked', () => {
      const before = hash();
      const other = synthesized(ARGOCD, REPO_PROPS);
      const result = other.apply(['--yes']);
      expect([result, hash()]).toMatchObject([
        failure(0, 'Secret argocd/argocd-secret: the cluster holds a value of admin.password'),
        before,
      ]);
      expect(result.stdout).toContain('password  the one that the cluster had before');
      expect(other.apply(['--yes', '--replace-secrets']).status).toBe(0);
      expect(hash()).not.toBe(before);
    });

    test('can be applied from a clone without the secrets, as long as the cluster has them', () => {
      const before = hash();
      rmSync(project.path('.argosmith'), { recursive: true });
      rmSync(project.path('dist/#local'), { recursive: true });
      expect([project.apply(['--yes']).status, hash()]).toEqual([0, before]);
      server.mustKubectl(['delete', 'secret', 'argocd-tls', '-n', 'argocd']);
      expect(project.apply(['--yes'])).toMatchObject(
        failure(2, 'Secret argocd/argocd-tls: is neither in the cluster nor available here'),
      );
    });

    test('shows which cluster of the app a context already holds', () => {
      const clusters = synthesized("for (const name of ['a', 'b']) new Cluster(app, name);", REPO_PROPS);
      expect(clusters.apply(['--yes', '--cluster', 'a', '--context', 'test']).status).toBe(0);
      expect(clusters.apply(['--yes', '--cluster', 'b', '--context', 'test'])).toMatchObject(
        failure(1, 'already follows dist/a'),
      );
    });
  });

  describe('the context', () => {
    const dryRun = (project, ...flags) => project.apply(['--dry-run', ...flags]);
    /** Two more contexts for the test's server, and no current one. */
    const kubeconfig = () => {
      const config = JSON.parse(readFileSync(server.kubeconfig, 'utf8'));
      return JSON.stringify({
        ...config,
        'current-context': '',
        contexts: ['one', 'two'].map((name) => ({ ...config.contexts[0], name })),
      });
    };

    test('that main.ts pins is used, and no other is accepted', () => {
      const project = synthesized('', { context: 'two', kubeconfig: 'config' });
      project.write({ config: kubeconfig() });
      expect(dryRun(project).stdout).toContain('target: context two');
      expect(dryRun(project, '--context', 'one')).toMatchObject(failure(2, 'pinned to two'));
      expect(project.cli(['diff', '--live', '--context', 'one'])).toMatchObject(failure(2, 'pinned to two'));
      expect(dryRun(project, '--kubeconfig', server.kubeconfig)).toMatchObject(failure(2, 'has no context two'));
    });

    test('is never guessed', () => {
      const project = synthesized('');
      project.write({ config: kubeconfig() });
      expect(dryRun(project, '--kubeconfig', 'config')).toMatchObject(failure(2, 'no current context'));
      expect(dryRun(project, '--kubeconfig', 'missing')).toMatchObject(failure(2, 'cannot be read'));
      project.edit("new Cluster(app, 'a'); new Cluster(app, 'b');");
      expect(dryRun(project, '--cluster', 'a')).toMatchObject(failure(2, 'the current context could be the wrong one'));
      expect(dryRun(project, '--context', 'test')).toMatchObject(failure(2, 'pick one with --cluster'));
    });

    test('of one cluster is refused for another, under any name', () => {
      const project = synthesized("new Cluster(app, 'a', { context: 'one' }); new Cluster(app, 'b');", {
        kubeconfig: 'config',
      });
      project.write({ config: kubeconfig() });
      expect(dryRun(project, '--cluster', 'a').status).toBe(0);
      expect(dryRun(project, '--cluster', 'b', '--context', 'two')).toMatchObject(
        failure(1, 'which main.ts gives to cluster a'),
      );
    });
  });
});
