import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { tempFolder } from '../../support/files';
import { freePorts, startProcess } from '../../support/processes';
import { findProgram, mustRun } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';

export const WORLD_PROGRAMS = [
  ...API_SERVER_PROGRAMS,
  'kube-controller-manager',
  'redis-server',
  'git',
  'openssl',
  'sops',
  'traefik',
  'ARGOSMITH_ARGOCD',
];
export const ADMIN_PASSWORD = 'correct horse battery';
const GIT_TOKEN = 'token-of-the-test-repository';
const CONTROLLERS =
  'deployment,replicaset,statefulset,job,ttl-after-finished,garbagecollector,namespace,serviceaccount,root-ca-cert-publisher,serviceaccount-token,endpointslice,pvc-protection';

/** An empty cluster that runs pods, a private git server, and a project that pushes to it. Only for test/e2e/run.sh. */
export async function startWorld() {
  if (!process.env.ARGOSMITH_POD_IP)
    throw new Error('start this through test/e2e/run.sh, which gives it a network of its own');
  const cold = await startApiServer();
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
  const programs = {
    argocd: process.env.ARGOSMITH_ARGOCD,
    ...Object.fromEntries(['redis-server', 'kubectl', 'sops'].map((name) => [name, findProgram(name)])),
  };
  const folder = tempFolder();
  const kubelet = startProcess(process.execPath, [join(__dirname, 'kubelet.js')], {
    env: {
      NODE_EXTRA_CA_CERTS: server.caFile,
      KUBELET: JSON.stringify({ url: server.url, token: server.token, programs, folder }),
    },
  });

  const project = createProject({ 'ca.pem': readFileSync(git.caFile) });
  Object.assign(project.env, { KUBECONFIG: server.kubeconfig, GIT_TOKEN, ADMIN_PASSWORD });
  project.git('init', '--initial-branch=main');
  project.git('remote', 'add', 'origin', git.folder);
  const applications = () =>
    Object.fromEntries(
      server.get('applications', '-n', 'argocd').items.map((application) => [application.metadata.name, application]),
    );
  /** What a webhook of the git server would do. */
  const refresh = () =>
    server.kubectl([
      'annotate',
      'applications',
      '--all',
      '-n',
      'argocd',
      '--overwrite',
      'argocd.argoproj.io/refresh=normal',
    ]);

  const world = {
    server,
    project,
    applications,
    refresh,
    /** The props of ArgoCd that let it read the repository. */
    access: `repositories: [{ url: '${git.url}', password: SecretValue.fromEnv('GIT_TOKEN') }], certificateAuthorities: { 'git.example.com': 'ca.pem' }`,
    /** `kubectl apply -f`, on an empty discovery cache. */
    apply: (path = 'dist') => cold.mustKubectl(['apply', '-f', project.path(path)]),
    kubeletLog: kubelet.log,
    podLogs: () => mustRun('sh', ['-c', 'tail -n +1 */*.log'], { cwd: folder }),
    /** Writes main.ts, synthesizes, commits and pushes. */
    push(body, beforeSynth = () => {}) {
      project.write({ 'main.ts': mainTs(body, `{ repo: { url: '${git.url}', revision: 'main' } }`) });
      beforeSynth();
      project.synth();
      project.git('add', '-A');
      project.git('commit', '--allow-empty', '-m', 'Change');
      project.git('push', 'origin', 'main');
      refresh();
    },
    /** Retries until `check` stops throwing. A failure prints what Argo CD thinks. */
    async until(check, seconds = 240) {
      for (const deadline = Date.now() + seconds * 1000; ; await sleep(1500)) {
        try {
          return await check();
        } catch (error) {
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
    synced(names) {
      const expected = {
        sync: 'Synced',
        revision: project.git('rev-parse', 'HEAD').trim(),
        conditions: undefined,
        operation: undefined,
      };
      return world.until(() => {
        const found = Object.values(applications());
        if (found.some(({ status }) => status?.sync && status.sync.revision !== expected.revision)) refresh();
        const states = found.map(({ metadata, operation, status: { sync, conditions } }) => [
          metadata.name,
          { sync: sync.status, revision: sync.revision, conditions, operation },
        ]);
        expect(Object.fromEntries(states)).toEqual(Object.fromEntries(names.map((name) => [name, expected])));
      });
    },
    async stop() {
      if (kubelet.child.kill('SIGTERM')) await once(kubelet.child, 'exit');
      await Promise.all([manager.stop(), git.stop(), server.stop()]);
    },
  };
  return world;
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

async function startGitServer() {
  const root = tempFolder();
  const openssl = (name, ...args) =>
    mustRun(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.pem`,
        '-subj',
        `/CN=${name}`,
        ...args,
      ],
      { cwd: root },
    );
  openssl('ca');
  openssl(
    'server',
    '-CA',
    'ca.pem',
    '-CAkey',
    'ca.key',
    '-addext',
    'subjectAltName=DNS:git.example.com',
    '-addext',
    'basicConstraints=CA:FALSE',
  );
  mustRun('git', ['init', '--bare', '--initial-branch=main', 'homelab.git'], { cwd: root });
  const [port] = await freePorts(1);
  const settings = {
    root,
    port,
    credentials: `git:${GIT_TOKEN}`,
    keyFile: join(root, 'server.key'),
    certFile: join(root, 'server.pem'),
  };
  const { stop } = startProcess(process.execPath, [join(__dirname, 'git-server.js')], {
    env: { GIT_SERVER: JSON.stringify(settings) },
  });
  return {
    stop,
    url: `https://git.example.com:${port}/homelab.git`,
    folder: join(root, 'homelab.git'),
    caFile: join(root, 'ca.pem'),
  };
}
