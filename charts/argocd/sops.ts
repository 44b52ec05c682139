// A config management plugin that decrypts SOPS files, in a sidecar of the repo-server.

import {
  SecretValue,
  ENCRYPTED_SUFFIX,
  SOPS_IMAGE,
  generateAgeKey,
  getPath,
  type Data,
  type ArgoCdInstall,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import { addObject } from '../shared/objects';

const PLUGIN = 'sops';
const KEY_SECRET = 'sops-age';
const KEY_FOLDER = '/etc/sops-age';
const KEY_FILE = 'keys.txt';
/** The user of Argo CD's image. That of sops has root. */
const ARGOCD_USER = 999;

/**
 * A plugin renders the whole folder, so it also passes the plain files on. awk ends a last line that has no line end.
 */
const GENERATE = `set -eu
find . -type f \\( -name '*.yaml' -o -name '*.yml' -o -name moved.jsonnet \\) ! -path '*/.*' | sort | while IFS= read -r file; do
  echo ---
  case "$file" in
    *${ENCRYPTED_SUFFIX}) sops decrypt "$file" ;;
    *) awk 1 "$file" ;;
  esac
done
`;

export const SOPS_VALUES: readonly (readonly [path: readonly string[], value: unknown])[] = [
  [['configs', 'cmp', 'create'], true],
  // Without `discover`, the plugin gets only the Applications that name it, and never one of the user's by chance.
  [['configs', 'cmp', 'plugins', PLUGIN], { generate: { command: ['sh', '-c'], args: [GENERATE] } }],
];

/** Being in the repo server's pod, it has that pod's nodes, tolerations and pull secrets. */
export function sopsSidecar(sops: true | { readonly image: string }, values: Data): Data {
  const valueAt = (path: string): unknown => getPath(values, path.split('.'));
  // The two containers share a socket, so they need one user. OpenShift picks it, and refuses a pod that names one.
  const user =
    valueAt('repoServer.containerSecurityContext.runAsUser') ??
    valueAt('global.securityContext.runAsUser') ??
    (valueAt('openshift.enabled') ? undefined : ARGOCD_USER);
  return {
    name: PLUGIN,
    image: sops === true ? SOPS_IMAGE : sops.image,
    imagePullPolicy: valueAt('global.image.imagePullPolicy') || undefined,
    command: ['/var/run/argocd/argocd-cmp-server'],
    env: [
      { name: 'SOPS_AGE_KEY_FILE', value: `${KEY_FOLDER}/${KEY_FILE}` },
      { name: 'HOME', value: '/tmp' },
    ],
    // An autoscaler needs requests on every container of the pod.
    resources: { requests: { cpu: '50m', memory: '128Mi' } },
    securityContext: {
      runAsNonRoot: true,
      runAsUser: user,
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
}

export const SOPS_VOLUMES: readonly Data[] = [
  { name: 'sops-plugin', configMap: { name: 'argocd-cmp-cm' } },
  // The file belongs to root, and only the sidecar mounts it.
  { name: 'sops-age', secret: { secretName: KEY_SECRET, defaultMode: 0o444 } },
  { name: 'sops-tmp', emptyDir: {} },
];

/** The cluster's own age key, in a local Secret. */
export function addSopsKey(scope: Construct, namespace: string): ArgoCdInstall['sops'] {
  const name = `${namespace}/${KEY_SECRET}`;
  const recipe = { kind: 'key', name, inputs: {}, make: generateAgeKey, publicFields: ['recipient'] } as const;
  const field = (which: string): SecretValue => SecretValue.of({ kind: 'made', recipe, field: which });
  addObject(scope, 'Secret', { name: KEY_SECRET }, { stringData: { [KEY_FILE]: `${field('identity')}\n` } });
  return { plugin: PLUGIN, recipient: field('recipient') };
}
