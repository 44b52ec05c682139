// The pods of Argo CD's four programs.

import type { k8s } from 'cdk8s-plus-28';
import { PROFILER_PARAMS, paramVariables, type Program } from '../catalog';
import type { Checksums } from './config';
import type { Install } from './install';
import { argoCdContainer, type Mount, type Pod } from './pod';
import { REDIS_PASSWORD } from './redis';

const scratch = (name: string, mountPath?: string): Mount => ({ name, emptyDir: {}, mountPath });
const configMap = (name: string, mountPath: string): Mount => ({
  name,
  configMap: { name: `argocd-${name}-cm` },
  mountPath,
});

const TMP = scratch('tmp', '/tmp');
const GIT_TRUST = [configMap('ssh-known-hosts', '/app/config/ssh'), configMap('tls-certs', '/app/config/tls')];
const GPG = [configMap('gpg-keys', '/app/config/gpg/source'), scratch('gpg-keyring', '/app/config/gpg/keys')];

function repoServerTls(folder: string): Mount {
  const items = ['tls.crt', 'tls.key', 'ca.crt'].map((key) => ({ key, path: key }));
  return {
    name: 'argocd-repo-server-tls',
    secret: { secretName: 'argocd-repo-server-tls', optional: true, items },
    mountPath: `/app/config/${folder}/tls`,
  };
}

/** From 3.5 on, the programs use mutual TLS with the repo server as soon as this Secret exists. */
function mutualTls({ minor }: Install, keys = ['client.crt', 'client.key', 'server-ca.crt']): Mount[] {
  const name = 'argocd-repo-server-mtls';
  const secret = { secretName: name, optional: true, items: keys.map((key) => ({ key, path: key })) };
  return minor >= 305 ? [{ name, secret, mountPath: '/app/config/reposerver/mtls' }] : [];
}

function profiler(program: Program): Mount {
  const name = 'argocd-cmd-params-cm';
  return {
    name,
    configMap: { name, optional: true, items: [{ key: PROFILER_PARAMS[program], path: 'profiler.enabled' }] },
    mountPath: '/home/argocd/params',
  };
}

function setting(name: string, map: string, key: string): k8s.EnvVar {
  return { name, valueFrom: { configMapKeyRef: { name: map, key, optional: true } } };
}

function paramsOf({ minor }: Install, program: Program): k8s.EnvVar[] {
  return paramVariables(program, minor).map(([key, name]) => setting(name, 'argocd-cmd-params-cm', key));
}

const RECONCILIATION = setting('ARGOCD_RECONCILIATION_TIMEOUT', 'argocd-cm', 'timeout.reconciliation');

function ports(numbers: Record<string, number>): k8s.ContainerPort[] {
  return Object.entries(numbers).map(([name, containerPort]) => ({ name, containerPort }));
}

function probe({ k8s }: Install, port: string, path = '/healthz'): k8s.Probe {
  return { httpGet: { path, port: k8s.IntOrString.fromString(port) }, initialDelaySeconds: 10 };
}

function probes(install: Install, port: string): Pick<k8s.Container, 'readinessProbe' | 'livenessProbe'> {
  return { readinessProbe: probe(install, port), livenessProbe: probe(install, port, '/healthz?full=true') };
}

export function serverPod(install: Install, checksums: Checksums): Pod {
  return {
    component: 'server',
    values: install.values.server,
    checksums: { ...checksums, 'cmp-cm': undefined },
    container: {
      args: ['/usr/local/bin/argocd-server', '--port=8080', '--metrics-port=8083'],
      ports: ports({ server: 8080, metrics: 8083 }),
      ...probes(install, 'server'),
      env: [
        { name: 'ARGOCD_SERVER_NAME', value: install.nameOf('server') },
        REDIS_PASSWORD,
        ...paramsOf(install, 'server'),
      ],
    },
    mounts: [
      ...GIT_TRUST,
      repoServerTls('server'),
      ...mutualTls(install),
      scratch('plugins-home', '/home/argocd'),
      profiler('server'),
      TMP,
    ],
  };
}

export function repoServerPod(install: Install, checksums: Checksums): Pod {
  const values = install.values.repoServer;
  const helmFolders = ['CACHE', 'CONFIG', 'DATA'].map((use) => ({
    name: `HELM_${use}_HOME`,
    value: '/helm-working-dir',
  }));
  // A plugin sidecar runs Argo CD's own program, under another name, from a shared volume.
  const shareProgram: k8s.Container = {
    name: 'copyutil',
    ...argoCdContainer(install, values),
    command: ['sh', '-c'],
    args: ['cd /var/run/argocd && cp --update=none /usr/local/bin/argocd . && ln -sf "$PWD/argocd" argocd-cmp-server'],
    volumeMounts: [{ name: 'var-files', mountPath: '/var/run/argocd' }],
  };
  return {
    component: 'repo-server',
    values,
    checksums,
    container: {
      args: ['/usr/local/bin/argocd-repo-server', '--port=8081', '--metrics-port=8084'],
      ports: ports({ 'repo-server': 8081, metrics: 8084 }),
      ...probes(install, 'metrics'),
      env: [
        { name: 'ARGOCD_REPO_SERVER_NAME', value: install.nameOf('repo-server') },
        REDIS_PASSWORD,
        ...helmFolders,
        RECONCILIATION,
        ...paramsOf(install, 'repoServer'),
      ],
    },
    mounts: [
      ...GIT_TRUST,
      ...GPG,
      repoServerTls('reposerver'),
      ...mutualTls(install, ['client-ca.crt']),
      profiler('repoServer'),
      scratch('helm-working-dir', '/helm-working-dir'),
      scratch('plugins', '/home/argocd/cmp-server/plugins'),
      scratch('var-files'),
      TMP,
    ],
    spec: { initContainers: [shareProgram] },
  };
}

export function controllerPod(install: Install, checksums: Checksums): Pod {
  const values = install.values.controller;
  return {
    component: 'application-controller',
    values,
    checksums: { ...checksums, 'cmp-cm': undefined },
    container: {
      args: ['/usr/local/bin/argocd-application-controller', '--metrics-port=8082'],
      workingDir: '/home/argocd',
      ports: ports({ metrics: 8082 }),
      readinessProbe: probe(install, 'metrics'),
      env: [
        { name: 'ARGOCD_APPLICATION_CONTROLLER_NAME', value: install.nameOf('application-controller') },
        // Clusters are shared out among this many replicas.
        { name: 'ARGOCD_CONTROLLER_REPLICAS', value: String(values.replicas) },
        { name: 'KUBECACHEDIR', value: '/tmp/kubecache' },
        REDIS_PASSWORD,
        RECONCILIATION,
        setting('ARGOCD_HARD_RECONCILIATION_TIMEOUT', 'argocd-cm', 'timeout.hard.reconciliation'),
        setting('ARGOCD_RECONCILIATION_JITTER', 'argocd-cm', 'timeout.reconciliation.jitter'),
        ...paramsOf(install, 'controller'),
      ],
    },
    mounts: [
      repoServerTls('controller'),
      ...mutualTls(install),
      scratch('argocd-home', '/home/argocd'),
      profiler('controller'),
      scratch('argocd-application-controller-tmp', '/tmp'),
    ],
  };
}

export function applicationSetPod(install: Install, checksums: Checksums): Pod {
  const values = install.values.applicationSet;
  return {
    component: 'applicationset-controller',
    values: {
      ...values,
      env: values.extraEnv,
      envFrom: values.extraEnvFrom,
      volumes: values.extraVolumes,
      volumeMounts: values.extraVolumeMounts,
    },
    checksums: { 'cmd-params': checksums['cmd-params'] },
    container: {
      args: [
        '/usr/local/bin/argocd-applicationset-controller',
        '--metrics-addr=:8080',
        '--probe-addr=:8081',
        '--webhook-addr=:7000',
      ],
      ports: ports({ metrics: 8080, probe: 8081, webhook: 7000 }),
      env: [
        { name: 'NAMESPACE', valueFrom: { fieldRef: { fieldPath: 'metadata.namespace' } } },
        ...paramsOf(install, 'applicationSet'),
      ],
    },
    mounts: [...GIT_TRUST, ...GPG, repoServerTls('reposerver'), ...mutualTls(install), profiler('applicationSet'), TMP],
  };
}
