// Argo CD's ConfigMaps and its Secret. Their names are fixed, whatever the release is called.

import { withoutNulls, compareText, sha256, toYaml } from 'argosmith/kit';
import { defaultSettings } from './default-settings';
import { unlessEmpty, type Component, type Install } from './install';
import type { Values } from './values';

type Settings = Record<string, string>;

/** Hashes of the ConfigMaps that a program reads only when it starts. As pod annotations, they restart it. */
export type Checksums = Readonly<Record<'cm' | 'cmd-params' | 'cmp-cm', string | undefined>>;

export function addConfig(install: Install): Checksums {
  const { k8s, scope, values } = install;
  const { rbac, ssh, tls, cmp } = values.configs;
  const add = (part: string, component: Component | undefined, settings: Settings): string => {
    const data = Object.fromEntries(Object.entries(settings).sort(([a], [b]) => compareText(a, b)));
    new k8s.KubeConfigMap(scope, part, {
      metadata: { name: `argocd-${part}`, labels: install.labelsOf(part, component) },
      data: unlessEmpty(data),
    });
    return sha256(JSON.stringify(data));
  };

  new k8s.KubeSecret(scope, 'secret', {
    metadata: { name: 'argocd-secret', labels: install.labelsOf('secret', 'server') },
    type: 'Opaque',
    data: secretData(values),
  });
  add(
    'rbac-cm',
    'server',
    withoutNulls({ 'policy.csv': '', 'policy.default': '', 'policy.matchMode': 'glob', scopes: '[groups]', ...rbac }),
  );
  add('ssh-known-hosts-cm', undefined, {
    ssh_known_hosts: [ssh.knownHosts, ssh.extraHosts]
      .filter(Boolean)
      .map((hosts) => `${hosts.trimEnd()}\n`)
      .join(''),
  });
  add('tls-certs-cm', undefined, tls.certificates);
  add('gpg-keys-cm', undefined, {});
  return {
    cm: add('cm', 'server', generalSettings(values)),
    'cmd-params': add('cmd-params-cm', 'server', params(install)),
    'cmp-cm': cmp.create ? add('cmp-cm', 'repo-server', plugins(values)) : undefined,
  };
}

function generalSettings({ global, configs: { cm } }: Values): Settings {
  const url = `https://${global.domain}`;
  const given = withoutNulls({ ...defaultSettings(), ...cm });
  const settings = { url, ...(cm['statusbadge.enabled'] === 'true' && { 'statusbadge.url': `${url}/` }), ...given };
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== ''));
}

function params(install: Install): Settings {
  const { global, configs, applicationSet } = install.values;
  const logging = ['server', 'reposerver', 'controller', 'applicationsetcontroller'].flatMap((program) => [
    [`${program}.log.format`, global.logging.format],
    [`${program}.log.level`, global.logging.level],
  ]);
  return {
    'repo.server': `${install.nameOf('repo-server')}:8081`,
    'redis.server': `${install.nameOf('redis')}:6379`,
    'server.repo.server.strict.tls': 'false',
    'applicationsetcontroller.enable.leader.election': String(applicationSet.replicas > 1),
    ...(Object.fromEntries(logging) as Settings),
    ...withoutNulls(configs.params),
  };
}

function plugins({ configs }: Values): Settings {
  const files = Object.entries(configs.cmp.plugins).map(([name, spec]) => [
    `${name}.yaml`,
    toYaml({ apiVersion: 'argoproj.io/v1alpha1', kind: 'ConfigManagementPlugin', metadata: { name }, spec }),
  ]);
  return Object.fromEntries(files) as Settings;
}

/**
 * Without a time for the password, the server notes one itself. The chart would write the present, which differs on
 * each run.
 */
function secretData({ configs: { secret } }: Values): Settings {
  const admin = {
    'admin.password': secret.argocdServerAdminPassword || null,
    'admin.passwordMtime': secret.argocdServerAdminPasswordMtime || null,
  };
  return Object.fromEntries(
    Object.entries(withoutNulls({ ...admin, ...secret.extra })).map(([key, value]) => [
      key,
      Buffer.from(value).toString('base64'),
    ]),
  );
}
