// Which kubeconfig context each cluster of the app goes to.
import { Cluster } from '../app/cluster';
import type { GitOpsApp } from '../app/gitops-app';
import type { ClusterRendering } from '../app/model';
import { settingsOf, type ClusterSettings } from '../app/settings';
import { InputError, RunError } from '../errors/finding';
import { suggest } from '../errors/suggest';
import { Kubectl, runKubectl } from './kubectl';

export interface TargetOptions {
  /** An absolute path. */
  readonly kubeconfig?: string;
  readonly context?: string;
}

export interface Target {
  readonly cluster: ClusterRendering;
  readonly kubectl: Kubectl;
  /** The app's other clusters, whether this run works on them or not. */
  readonly siblings: readonly ClusterSettings[];
}

interface Kubeconfig {
  readonly current?: string;
  /** The API server of each context. */
  readonly servers: ReadonlyMap<string, string>;
}

export function targetsOf(app: GitOpsApp, clusters: readonly ClusterRendering[], options: TargetOptions): Target[] {
  const fileFlags = options.kubeconfig === undefined ? [] : [`--kubeconfig=${options.kubeconfig}`];
  const kubeconfig = readKubeconfig(fileFlags);
  const all = allClustersOf(app);
  if (options.context !== undefined && clusters.length > 1) {
    throw new RunError({ message: `--context names one context, but main.ts has ${clusters.length} clusters`, fix: 'pick one with --cluster' });
  }
  return clusters.map((cluster) => {
    const siblings = all.filter(({ name }) => name !== cluster.settings.name);
    const context = contextOf(cluster, options.context, siblings.length > 0 ? undefined : kubeconfig.current, siblings.length > 0);
    const server = kubeconfig.servers.get(context);
    if (server === undefined) {
      const fix = kubeconfig.servers.size > 0 ? suggest(context, [...kubeconfig.servers.keys()]) : 'name the file with --kubeconfig or KUBECONFIG';
      throw new RunError({ message: `the kubeconfig has no context ${context}`, fix });
    }
    const rival = siblings.find((sibling) => sibling.context !== undefined && kubeconfig.servers.get(sibling.context) === server);
    if (rival) {
      const message = `context ${context} leads to ${server}, which main.ts gives to ${labelOf(rival)}`;
      throw new InputError({ subject: cluster.settings.name, place: cluster.locate(), message, fix: 'give each cluster an API server of its own' });
    }
    return { cluster, siblings, kubectl: new Kubectl(context, server, [...fileFlags, `--context=${context}`]) };
  });
}

export function labelOf({ name }: ClusterSettings): string {
  return name === undefined ? 'the charts outside any Cluster' : `cluster ${name}`;
}

function contextOf({ settings, locate }: ClusterRendering, asked: string | undefined, current: string | undefined, hasSiblings: boolean): string {
  const { name: subject, context: pinned } = settings;
  if (pinned !== undefined && asked !== undefined && asked !== pinned) {
    throw new RunError({ subject, place: locate(), message: `the context is pinned to ${pinned}, so ${asked} is not accepted`, fix: 'leave out --context, or change `context` in main.ts' });
  }
  const context = pinned ?? asked ?? current;
  if (context) return context;
  if (!hasSiblings) throw new RunError({ message: 'the kubeconfig has no current context', fix: 'name the cluster with --kubeconfig and --context' });
  throw new RunError({ subject, place: locate(), message: 'with several clusters, the current context could be the wrong one', fix: 'set `context` in main.ts, or give --cluster and --context' });
}

function allClustersOf(app: GitOpsApp): ClusterSettings[] {
  const scopes = app.node.children.filter((child) => child instanceof Cluster);
  const hasLooseCharts = scopes.length < app.node.children.length;
  return [...(hasLooseCharts ? [settingsOf(app.props)] : []), ...scopes.map(({ node, props }) => settingsOf(app.props, node.id, props))];
}

/** `config view` leaves out credentials. */
function readKubeconfig(fileFlags: readonly string[]): Kubeconfig {
  const { ok, stdout, stderr } = runKubectl([...fileFlags, 'config', 'view', '--output=json']);
  if (!ok) throw new RunError({ message: `the kubeconfig cannot be read: ${stderr.trim().split('\n')[0]}`, fix: 'check --kubeconfig and KUBECONFIG' });
  const view = JSON.parse(stdout) as {
    'current-context'?: string;
    clusters: { name: string; cluster: { server: string } }[] | null;
    contexts: { name: string; context: { cluster: string } }[] | null;
  };
  const servers = new Map((view.clusters ?? []).map(({ name, cluster }) => [name, cluster.server]));
  // Without a server, kubectl would fall back on localhost:8080.
  const usable = (view.contexts ?? []).filter(({ context }) => servers.get(context.cluster));
  return { current: view['current-context'], servers: new Map(usable.map(({ name, context }) => [name, servers.get(context.cluster) as string])) };
}
