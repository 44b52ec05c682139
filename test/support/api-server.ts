import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from './files';
import { eventually, freePorts, startProcess } from './processes';
import { mustRun, run } from './programs';

export const API_SERVER_PROGRAMS = ['etcd', 'kube-apiserver', 'kubectl'];

/** An empty cluster without nodes: etcd and kube-apiserver on loopback, with RBAC on. */
export async function startApiServer(extraFlags = []) {
  const token = randomUUID();
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ type: 'pkcs1', format: 'pem' });
  const dir = tempFolder({ 'tokens.csv': `${token},admin,admin,system:masters\n`, 'sa.key': key });
  const [clientPort, peerPort, port] = await freePorts(3);
  const [etcdUrl, peerUrl, url] = [
    `http://127.0.0.1:${clientPort}`,
    `http://127.0.0.1:${peerPort}`,
    `https://127.0.0.1:${port}`,
  ];
  const [caFile, serviceAccountKey] = [join(dir, 'certs/apiserver.crt'), join(dir, 'sa.key')];

  const etcd = startProcess('etcd', [
    `--data-dir=${dir}/etcd`,
    '--unsafe-no-fsync',
    `--listen-client-urls=${etcdUrl}`,
    `--advertise-client-urls=${etcdUrl}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ]);
  const server = startProcess('kube-apiserver', [
    `--etcd-servers=${etcdUrl}`,
    `--cert-dir=${dir}/certs`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    `--secure-port=${port}`,
    '--endpoint-reconciler-type=none',
    '--authorization-mode=RBAC',
    `--token-auth-file=${dir}/tokens.csv`,
    '--allow-privileged=true',
    '--service-account-issuer=https://kubernetes.default.svc',
    `--service-account-key-file=${serviceAccountKey}`,
    `--service-account-signing-key-file=${serviceAccountKey}`,
    '--service-cluster-ip-range=10.96.0.0/16',
    ...extraFlags,
  ]);

  const kubeconfigFor = (userToken, namespace = 'default') => {
    const file = join(dir, `kubeconfig-${randomUUID()}`);
    const config = {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': 'test',
      clusters: [{ name: 'test', cluster: { server: url, 'certificate-authority': caFile } }],
      users: [{ name: 'test', user: { token: userToken } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
    };
    writeFileSync(file, JSON.stringify(config), { mode: 0o600 });
    return file;
  };
  const kubeconfig = kubeconfigFor(token);
  // A warm discovery cache can hide a missing CRD, so every call gets an empty one.
  const flags = () => [`--kubeconfig=${kubeconfig}`, `--cache-dir=${tempFolder()}`];
  const mustKubectl = (args, options) => mustRun('kubectl', [...flags(), ...args], options);
  const stop = () => Promise.all([server.stop(), etcd.stop()]);

  try {
    await eventually(
      () => mustKubectl(['get', '--raw=/readyz']) && mustKubectl(['get', '--raw=/api/v1/namespaces/default']),
      90_000,
    );
  } catch (error) {
    await stop();
    throw new Error(`${error.message}\n${server.log().slice(-2000)}`);
  }
  return {
    url,
    token,
    caFile,
    serviceAccountKey,
    kubeconfig,
    stop,
    mustKubectl,
    kubectl: (args, options) => run('kubectl', [...flags(), ...args], options),
    get: (...args) => JSON.parse(mustKubectl(['get', ...args, '-o', 'json'])),
    /** A kubeconfig file that acts as a ServiceAccount. */
    kubeconfigOf: (namespace, account) =>
      kubeconfigFor(mustKubectl(['create', 'token', account, '-n', namespace]).trim(), namespace),
  };
}
