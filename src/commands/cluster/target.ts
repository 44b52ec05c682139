// Which kubeconfig context each cluster of the app goes to.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { InputError, RunError } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { suggest } from '../../base/errors/suggest';
import { Cluster } from '../../constructs/cluster';
import { settingsAround, workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import type { ClusterRendering } from '../../model/files';
import type { ClusterSettings } from '../../model/settings';
import { Kubectl, runKubectl } from './kubectl';
import { versionMismatch } from './version';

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
  /** They make kubectl use it. */
  readonly flags: readonly string[];
  /** Why it cannot be read. That of a cluster which this run leaves alone need not be on this machine. */
  readonly problem?: string;
  readonly current?: string;
  /** The API server of each context. */
  readonly servers: ReadonlyMap<string, string>;
}

/** It warns of a cluster whose version is not the one that was rendered for. */
export function targetsOf(app: GitOpsApp, clusters: readonly ClusterRendering[], options: TargetOptions): Target[] {
  if (options.context !== undefined && clusters.length > 1) {
    throw new RunError({
      message: `--context names one context, but main.ts has ${clusters.length} clusters`,
      fix: 'pick one with --cluster',
    });
  }
  const all = allClustersOf(app);
  const fileOf = ({ kubeconfig }: ClusterSettings): string | undefined =>
    kubeconfig &&
    (kubeconfig.startsWith('~/')
      ? join(homedir(), kubeconfig.slice(2))
      : resolve(workspaceOf(app).rootDir, kubeconfig));
  const read = new Map<string | undefined, Kubeconfig>();
  const kubeconfigOf = (settings: ClusterSettings): Kubeconfig => {
    const file = options.kubeconfig ?? fileOf(settings);
    if (!read.has(file)) read.set(file, readKubeconfig(file));
    return read.get(file) as Kubeconfig;
  };
  /** With several clusters, the current context says which one is meant only in a file of that cluster's own. */
  const usualContextOf = (settings: ClusterSettings): string | undefined => {
    const hasOwnFile =
      settings.kubeconfig !== undefined &&
      options.kubeconfig === undefined &&
      all.filter((other) => fileOf(other) === fileOf(settings)).length === 1;
    return settings.context ?? (all.length === 1 || hasOwnFile ? kubeconfigOf(settings).current : undefined);
  };

  const targets = clusters.map((cluster) => {
    const { settings } = cluster;
    const { flags, servers, problem } = kubeconfigOf(settings);
    if (problem)
      throw new RunError({
        message: `the kubeconfig cannot be read: ${problem}`,
        fix: 'check --kubeconfig, KUBECONFIG and `kubeconfig` in main.ts',
      });
    const siblings = all.filter(({ name }) => name !== settings.name);
    const context = contextOf(cluster, options.context, usualContextOf(settings), siblings.length > 0);
    const server = servers.get(context);
    if (server === undefined) {
      const fix =
        servers.size > 0 ? suggest(context, [...servers.keys()]) : 'name the file with --kubeconfig or KUBECONFIG';
      throw new RunError({ message: `the kubeconfig has no context ${context}`, fix });
    }
    const rival = siblings.find(
      (sibling) => kubeconfigOf(sibling).servers.get(usualContextOf(sibling) ?? '') === server,
    );
    if (rival) {
      const message = `context ${context} leads to ${server}, which main.ts gives to ${labelOf(rival)}`;
      throw new InputError({
        subject: settings.name,
        place: cluster.locate(),
        message,
        fix: 'give each cluster an API server of its own',
      });
    }
    return { cluster, siblings, kubectl: new Kubectl(context, server, [...flags, `--context=${context}`]) };
  });
  const mismatches = targets.flatMap(({ cluster, kubectl }) => versionMismatch(cluster, kubectl));
  process.stderr.write(formatFindings(mismatches, process.stderr));
  return targets;
}

export function labelOf({ name }: ClusterSettings): string {
  return name === undefined ? 'the charts outside any Cluster' : `cluster ${name}`;
}

function contextOf(
  { settings, locate }: ClusterRendering,
  asked: string | undefined,
  usual: string | undefined,
  hasSiblings: boolean,
): string {
  const { name: subject, context: pinned } = settings;
  if (pinned !== undefined && asked !== undefined && asked !== pinned) {
    throw new RunError({
      subject,
      place: locate(),
      message: `the context is pinned to ${pinned}, so ${asked} is not accepted`,
      fix: 'leave out --context, or change `context` in main.ts',
    });
  }
  const context = asked ?? usual;
  if (context) return context;
  if (!hasSiblings)
    throw new RunError({
      message: 'the kubeconfig has no current context',
      fix: 'name the cluster with --kubeconfig and --context',
    });
  throw new RunError({
    subject,
    place: locate(),
    message: 'with several clusters, the current context could be the wrong one',
    fix: 'set `context` in main.ts, or give --cluster and --context',
  });
}

function allClustersOf(app: GitOpsApp): ClusterSettings[] {
  const scopes = app.node.children.filter((child) => child instanceof Cluster);
  const hasLooseCharts = scopes.length === 0 || scopes.length < app.node.children.length;
  return [...(hasLooseCharts ? [settingsAround(app)] : []), ...scopes.map((scope) => settingsAround(scope))];
}

/** `config view` leaves out credentials. */
function readKubeconfig(file: string | undefined): Kubeconfig {
  const flags = file === undefined ? [] : [`--kubeconfig=${file}`];
  if (file !== undefined && !existsSync(file))
    return { flags, problem: `there is no file ${file}`, servers: new Map() };
  const { ok, stdout, stderr } = runKubectl([...flags, 'config', 'view', '--output=json']);
  if (!ok) return { flags, problem: stderr.trim().split('\n')[0], servers: new Map() };
  const view = JSON.parse(stdout) as {
    'current-context'?: string;
    clusters: { name: string; cluster: { server: string } }[] | null;
    contexts: { name: string; context: { cluster: string } }[] | null;
  };
  const servers = new Map((view.clusters ?? []).map(({ name, cluster }) => [name, cluster.server]));
  // Without a server, kubectl would fall back on localhost:8080.
  const usable = (view.contexts ?? []).filter(({ context }) => servers.get(context.cluster));
  return {
    flags,
    current: view['current-context'],
    servers: new Map(usable.map(({ name, context }) => [name, servers.get(context.cluster) as string])),
  };
}
