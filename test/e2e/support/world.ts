import { once } from 'node:events';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { tempFolder } from '../../support/files';
import { startProcess } from '../../support/processes';
import { mustRun } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { GIT_TOKEN, startGitServer } from './git';
import { standardImages } from './images';

export const WORLD_PROGRAMS = [
  ...API_SERVER_PROGRAMS,
  'kube-controller-manager',
  'redis-server',
  'git',
  'curl',
  'openssl',
  'sops',
  'traefik',
  'ARGOSMITH_ARGOCD',
];
export const ADMIN_PASSWORD = 'correct horse battery';
const APPLICATIONS = '/apis/argoproj.io/v1alpha1/namespaces/argocd/applications';
const CONTROLLERS =
  'deployment,replicaset,statefulset,job,ttl-after-finished,garbagecollector,namespace,serviceaccount,root-ca-cert-publisher,serviceaccount-token,endpointslice,pvc-protection';

/**
 * An empty cluster that runs pods, a private git server, and a project that pushes to it. Only for test/e2e/run.sh.
 * `images` adds to those of ./images.ts, and `hosts` are further names for loopback, in pods too.
 */
export async function startWorld({ images = {}, applicationSets = false, hosts = [] } = {}) {
  if (!process.env.ARGOSMITH_POD_IP)
    throw new Error('start this through test/e2e/run.sh, which gives it a network of its own');
  // run.sh has put a file of this run's own in its place.
  if (hosts.length > 0) appendFileSync('/etc/hosts', `127.0.0.1 ${hosts.join(' ')}\n`);
  // Without kube-proxy, a webhook can be reached only at its pod's address.
  const cold = await startApiServer(['--enable-aggregator-routing', '--enable-priority-and-fairness=false']);
  const server = withWarmCache(cold);
  const git = await startGitServer();
  const manager = startProcess('kube-controller-manager', [
    `--kubeconfig=${server.kubeconfig}`,
    `--root-ca-file=${server.caFile}`,
    `--service-account-private-key-file=${server.serviceAccountKey}`,
    '--secure-port=0',
    '--leader-elect=false',
    `--controllers=${CONTROLLERS}`,
  ]);
  const idle = ['notifications', ...(applicationSets ? [] : ['applicationset'])];
  const folder = tempFolder();
  const kubelet = startProcess(process.execPath, [join(__dirname, 'kubelet.js')], {
    env: {
      NODE_EXTRA_CA_CERTS: server.caFile,
      KUBELET: JSON.stringify({
        url: server.url,
        token: server.token,
        images: { ...standardImages(), ...images },
        idle,
        folder,
      }),
    },
  });

  const project = createProject({ 'ca.pem': readFileSync(git.caFile) });
  Object.assign(project.env, { KUBECONFIG: server.kubeconfig, GIT_TOKEN, ADMIN_PASSWORD });
  project.git('init', '--initial-branch=main');
  project.git('remote', 'add', 'origin', git.folder);
  const applications = () =>
    Object.fromEntries(request(server, 'GET', APPLICATIONS).items.map((item) => [item.metadata.name, item]));
  /** What a webhook of the git server would do. Before the first apply there is nothing to refresh. */
  const refresh = (names = request(server, 'GET', APPLICATIONS)?.items.map(({ metadata }) => metadata.name) ?? []) => {
    const patch = { metadata: { annotations: { 'argocd.argoproj.io/refresh': 'normal' } } };
    for (const name of names) request(server, 'PATCH', `${APPLICATIONS}/${name}`, patch);
    return true;
  };
  /** Those that Argo CD looked at before its repo server was up. It would look again only after minutes. */
  const unreached = () =>
    (request(server, 'GET', APPLICATIONS)?.items ?? [])
      .filter(({ status }) => status?.conditions?.some(({ message }) => message.includes('connection refused')))
      .map(({ metadata }) => metadata.name);

  const world = {
    server,
    project,
    git,
    applications,
    refresh,
    /** The props of ArgoCd that let it read the repository. */
    access: `repositories: [{ url: '${git.url}', password: SecretValue.fromEnv('GIT_TOKEN') }], certificateAuthorities: { 'git.example.com': 'ca.pem' }`,
    /** `kubectl apply -f`, on an empty discovery cache. */
    apply: (path = 'dist') => cold.mustKubectl(['apply', '-f', project.path(path)]),
    kubeletLog: kubelet.log,
    podLogs: () => mustRun('sh', ['-c', 'tail -n +1 */*.log'], { cwd: folder }),
    /** Writes main.ts, synthesizes, commits and pushes. `appProps` is source text for the app's props besides `repo`. */
    push(body, beforeSynth = () => {}, appProps = '', refreshed = undefined) {
      project.write({ 'main.ts': mainTs(body, `{ repo: { url: '${git.url}', revision: 'main' }, ${appProps} }`) });
      beforeSynth();
      project.synth();
      world.commit(refreshed);
    },
    /** Commits and pushes the project as it stands, and refreshes every Application or those that are named. */
    commit(refreshed = undefined) {
      project.git('add', '-A');
      project.git('commit', '--allow-empty', '-m', 'Change');
      project.git('push', 'origin', 'main');
      refresh(refreshed);
    },
    /** Retries until `check` stops throwing. A failure prints what Argo CD thinks. */
    async until(check, seconds = 240) {
      for (const deadline = Date.now() + seconds * 1000; ; await sleep(1500)) {
        try {
          return await check();
        } catch (error) {
          refresh(unreached());
          if (Date.now() < deadline) continue;
          // jest reports only when the whole file has run.
          process.stderr.write(
            `${expect.getState().currentTestName}\n${error.message}\n${statesOf(server)}\n${kubelet.log().slice(-1500)}\n`,
          );
          throw error;
        }
      }
    },
    /** Waits until exactly these Applications exist, each idle, without a warning, and Synced to the last commit. */
    synced(names, mayShare = false) {
      const expected = {
        sync: 'Synced',
        revision: project.git('rev-parse', 'HEAD').trim(),
        conditions: undefined,
        operation: undefined,
      };
      return world.until(() => {
        const found = Object.values(applications());
        const behind = found.filter(({ status }) => status?.sync && status.sync.revision !== expected.revision);
        refresh(behind.map(({ metadata }) => metadata.name));
        const states = found.map(({ metadata, operation, status: { sync, conditions } }) => [
          metadata.name,
          {
            sync: sync.status,
            revision: sync.revision,
            conditions: mayShare && conditions?.every(isShared) ? undefined : conditions,
            operation,
          },
        ]);
        expect(Object.fromEntries(states)).toEqual(Object.fromEntries(names.map((name) => [name, expected])));
      });
    },
    /** What synth's note on a move asks for. `old` names the Applications that are gone with it. */
    async finishMove(names, old = []) {
      await world.synced([...names, ...old], true);
      for (const path of Object.keys(project.dist()))
        if (path.endsWith('moved.jsonnet')) rmSync(project.path('dist', path));
      project.synth();
      world.commit();
      await world.synced(names);
    },
    async stop() {
      if (kubelet.child.kill('SIGTERM')) await once(kubelet.child, 'exit');
      await Promise.all([manager.stop(), git.stop(), server.stop()]);
    },
  };
  return world;
}

const isShared = ({ type }) => type === 'SharedResourceWarning';

/** Much less work than starting kubectl. Gives undefined for what is not there. */
function request({ url, token, caFile }, method, path, patch = undefined) {
  const body = patch ? ['-H', 'Content-Type: application/merge-patch+json', '-d', JSON.stringify(patch)] : [];
  const access = ['--cacert', caFile, '--oauth2-bearer', token];
  const text = mustRun('curl', ['-sS', ...access, '-X', method, ...body, '-w', '%{http_code}', url + path]);
  const [answer, status] = [text.slice(0, -3), text.slice(-3)];
  if (status !== '200' && status !== '404') throw new Error(`${method} ${path}: ${answer}`);
  return status === '200' ? JSON.parse(answer) : undefined;
}

/** Polling would otherwise spend most of its time on discovery. */
function withWarmCache(server) {
  const cache = `--cache-dir=${tempFolder()}`;
  const [kubectl, mustKubectl] = [server.kubectl, server.mustKubectl].map((call) => (args) => call([...args, cache]));
  return { ...server, kubectl, mustKubectl, get: (...args) => JSON.parse(mustKubectl(['get', ...args, '-o', 'json'])) };
}

function statesOf(server) {
  const columns = [
    'metadata.name',
    'status.sync.status',
    'status.health.status',
    'status.operationState.phase',
    'status.operationState.message',
    'status.conditions[*].message',
  ];
  return server
    .kubectl([
      'get',
      'applications',
      '-A',
      '--no-headers',
      '-o',
      `custom-columns=${columns.map((path) => `X:.${path}`).join(',')}`,
    ])
    .output.replace(/ +/g, ' ');
}
