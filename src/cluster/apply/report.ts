// What `argosmith apply` says before and after its work.
import { isArgoCdPart } from '../../gitops/applications';
import { stateName } from '../../secrets/vault';
import { getPath } from '../../system/data';
import { colorsFor, plural, shellWord } from '../../system/terminal';
import { formatChanges, summarizeChanges } from '../diff/format';
import type { Item, Plan } from './plan';

export function describePlan(plan: Plan, stream: NodeJS.WriteStream): string {
  const { cluster, kubectl, changes } = plan;
  const stage = (items: readonly Item[], title: string): string[] => (items.length > 0 ? [`${title}: ${plural(items.length, 'object')}`] : []);
  const stages = [
    ...stage(plan.foundations, 'namespaces and CRDs'),
    ...stage(plan.builtIn, 'built-in kinds'),
    ...stage(plan.custom, 'custom resources'),
    ...(cluster.argocd ? ['wait for Argo CD'] : []),
  ];
  return [
    `${formatChanges(changes, stream)}${summarizeChanges(changes)}`,
    ...stages.map((text, index) => `  ${index + 1}. ${text}`),
    colorsFor(stream).bold(`target${cluster.settings.name ? ` for ${cluster.settings.name}` : ''}: context ${kubectl.context} (${kubectl.server})`),
    '',
  ].join('\n');
}

export function describeLogin(plan: Plan): string {
  const { cluster, kubectl } = plan;
  if (!cluster.argocd) return '';
  const { namespace, url, adminPassword } = cluster.argocd;
  const command = ['kubectl', ...kubectl.flags, '-n', namespace].map(shellWord).join(' ');
  const passwords: Record<string, string> = {
    kept: 'the one that the cluster had before',
    supplied: 'the one that you gave as adminPassword',
    initial: `${command} get secret argocd-initial-admin-secret -o jsonpath={.data.password} | base64 -d`,
    generated: `argosmith secret show ${shellWord(stateName(cluster.settings.name, adminPassword ?? ''))}`,
  };
  const isKept = plan.kept.some(({ metadata }) => metadata.name === 'argocd-secret' && metadata.namespace === namespace);
  const source = adminPassword === undefined ? 'initial' : isKept ? 'kept' : adminPassword === 'supplied' ? 'supplied' : 'generated';
  return `\nURL       ${url ?? forwardedUrl(plan, command)}\nuser      admin\npassword  ${passwords[source]}\n`;
}

function forwardedUrl({ builtIn, cluster }: Plan, command: string): string {
  const objects = builtIn.map(({ object }) => object);
  // Its Service has the same name.
  const server = objects.find((object) => object.kind === 'Deployment' && isArgoCdPart(cluster, object) && object.metadata.labels?.['app.kubernetes.io/component'] === 'server');
  const params = objects.find(({ metadata }) => metadata.name === 'argocd-cmd-params-cm');
  const scheme = getPath(params, ['data', 'server.insecure']) === 'true' ? 'http' : 'https';
  const path = String(getPath(params, ['data', 'server.rootpath']) ?? '');
  return `${scheme}://localhost:8080${path}, after: ${command} port-forward service/${server?.metadata.name ?? 'argocd-server'} 8080:${scheme}`;
}
