// What `argosmith apply` says before and after its work.

import { getPath } from '../../base/data';
import { colorsFor, plural, shellWord } from '../../base/terminal';
import { isArgoCdPart } from '../../layout/applications';
import { stateName } from '../../secrets/state/history';
import { formatChanges, summarizeChanges } from '../diff/format';
import type { Plan } from './plan';

const INITIAL_SECRET = 'argocd-initial-admin-secret';

export function describePlan(plan: Plan, stream: NodeJS.WriteStream): string {
  const { cluster, kubectl, changes } = plan;
  const stage = (items: readonly unknown[], title: string): string[] =>
    items.length > 0 ? [`${title}: ${plural(items.length, 'object')}`] : [];
  const stages = [
    ...stage(plan.handovers, 'hand Secrets over to the Sealed Secrets controller'),
    ...stage(plan.foundations, 'namespaces and CRDs'),
    ...stage(plan.builtIn, 'built-in kinds'),
    ...stage(plan.custom, 'custom resources'),
    ...(cluster.argocd ? ['wait for Argo CD'] : []),
  ];
  return [
    `${formatChanges(changes, stream)}${summarizeChanges(changes)}`,
    ...stages.map((text, index) => `  ${index + 1}. ${text}`),
    colorsFor(stream).bold(
      `target${cluster.settings.name ? ` for ${cluster.settings.name}` : ''}: context ${kubectl.context} (${kubectl.server})`,
    ),
    '',
  ].join('\n');
}

export function describeLogin(plan: Plan): string {
  const { cluster, kubectl } = plan;
  if (!cluster.argocd) return '';
  const { namespace, url, adminPassword } = cluster.argocd;
  const command = ['kubectl', ...kubectl.flags, '-n', namespace].map(shellWord).join(' ');
  const password = (): string => {
    const isKept = plan.kept.some(
      ({ secret: { metadata } }) => metadata.name === 'argocd-secret' && metadata.namespace === namespace,
    );
    const isInitial =
      adminPassword === undefined &&
      kubectl.get([{ apiVersion: 'v1', kind: 'Secret', metadata: { name: INITIAL_SECRET, namespace } }]).size > 0;
    if (isInitial) return `${command} get secret ${INITIAL_SECRET} -o 'jsonpath={.data.password}' | base64 -d`;
    if (isKept || adminPassword === undefined) return 'the one that the cluster had before';
    return adminPassword === 'supplied'
      ? 'the one that you gave as adminPassword'
      : `argosmith secret show ${shellWord(stateName(cluster.settings.name, adminPassword))}`;
  };
  return `\nURL       ${url ?? forwardedUrl(plan, command)}\nuser      admin\npassword  ${password()}\n`;
}

function forwardedUrl({ builtIn, cluster }: Plan, command: string): string {
  const objects = builtIn.map(({ object }) => object);
  // Its Service has the same name.
  const server = objects.find(
    (object) =>
      object.kind === 'Deployment' &&
      isArgoCdPart(cluster, object) &&
      object.metadata.labels?.['app.kubernetes.io/component'] === 'server',
  );
  const params = objects.find(({ metadata }) => metadata.name === 'argocd-cmd-params-cm');
  const scheme = getPath(params, ['data', 'server.insecure']) === 'true' ? 'http' : 'https';
  const path = String(getPath(params, ['data', 'server.rootpath']) ?? '');
  return `${scheme}://localhost:8080${path}, after: ${command} port-forward service/${server?.metadata.name ?? 'argocd-server'} 8080:${scheme}`;
}
