// A config management plugin that decrypts SOPS files, in a sidecar of the repo-server.

import {
  SecretValue,
  ENCRYPTED_SUFFIX,
  SOPS_IMAGE,
  generateAgeKey,
  type Data,
  type ArgoCdInstall,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import { addObject } from '../shared/objects';

const PLUGIN = 'sops';
const KEY_SECRET = 'sops-age';
const KEY_FOLDER = '/etc/sops-age';
const KEY_FILE = 'keys.txt';

/** A plugin renders the whole folder, so it also passes the plain files on. awk ends a last line that has no line end. */
const GENERATE = `set -eu
find . -type f \\( -name '*.yaml' -o -name '*.yml' \\) ! -path '*/.*' | sort | while IFS= read -r file; do
  echo ---
  case "$file" in
    *${ENCRYPTED_SUFFIX}) sops decrypt "$file" ;;
    *) awk 1 "$file" ;;
  esac
done
`;

export const SOPS_VALUES: readonly (readonly [path: readonly string[], value: unknown])[] = [
  [['configs', 'cmp', 'create'], true],
  [
    ['configs', 'cmp', 'plugins', PLUGIN],
    { discover: { fileName: `./*${ENCRYPTED_SUFFIX}` }, generate: { command: ['sh', '-c'], args: [GENERATE] } },
  ],
];

export const SOPS_SIDECAR: Data = {
  name: PLUGIN,
  image: SOPS_IMAGE,
  command: ['/var/run/argocd/argocd-cmp-server'],
  env: [
    { name: 'SOPS_AGE_KEY_FILE', value: `${KEY_FOLDER}/${KEY_FILE}` },
    { name: 'HOME', value: '/tmp' },
  ],
  // An autoscaler needs requests on every container of the pod.
  resources: { requests: { cpu: '50m', memory: '128Mi' } },
  securityContext: {
    runAsNonRoot: true,
    runAsUser: 999,
    allowPrivilegeEscalation: false,
    readOnlyRootFilesystem: true,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  },
  volumeMounts: [
    { name: 'var-files', mountPath: '/var/run/argocd' },
    { name: 'plugins', mountPath: '/home/argocd/cmp-server/plugins' },
    { name: 'sops-plugin', mountPath: '/home/argocd/cmp-server/config/plugin.yaml', subPath: `${PLUGIN}.yaml` },
    { name: 'sops-age', mountPath: KEY_FOLDER, readOnly: true },
    { name: 'sops-tmp', mountPath: '/tmp' },
  ],
};

export const SOPS_VOLUMES: readonly Data[] = [
  { name: 'sops-plugin', configMap: { name: 'argocd-cmp-cm' } },
  // The file belongs to root, and only the sidecar mounts it.
  { name: 'sops-age', secret: { secretName: KEY_SECRET, defaultMode: 0o444 } },
  { name: 'sops-tmp', emptyDir: {} },
];

/** The cluster's own age key, in a local Secret. */
export function addSopsKey(scope: Construct, namespace: string): ArgoCdInstall['sops'] {
  const field = (name: string): SecretValue =>
    SecretValue.derived((context) => context.remember([`${namespace}/${KEY_SECRET}`], {}, generateAgeKey)[name]);
  addObject(scope, 'Secret', { name: KEY_SECRET }, { stringData: { [KEY_FILE]: `${field('identity')}\n` } });
  return { plugin: PLUGIN, recipient: field('recipient') };
}
