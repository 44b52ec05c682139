// The work of `argosmith update`.

import { ArgosmithError, InputError, RunError } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { withProjectLock } from '../../base/lock';
import { programOf } from '../../constructs/collect';
import { declarationOf, workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { walkTree } from '../../constructs/tree';
import type { KubeObject } from '../../model/object';
import { isChart, pinKey, type ChartPin, type Pins } from '../../model/pins';
import { distinctRemotes, downloadCharts, pinOf, type RemoteRelease } from '../../sources/helm/source/sources';
import { LOCK_FILE, readPins, writePins } from '../../sources/lock/lock-file';
import { prepare } from '../../synth/pipeline';
import type { Checked } from '../../synth/rendering';
import { toText } from '../diff/format';
import { diffObjects } from '../diff/objects';

export interface UpdateOptions {
  readonly cluster?: string;
  readonly dryRun?: boolean;
  readonly acceptDigest?: boolean;
}

/** Moves the pins of these charts, or of all, and says whether any had to move. The lock file changes only if the app still synthesizes. */
export function update(app: GitOpsApp, names: readonly string[], options: UpdateOptions): boolean {
  const workspace = workspaceOf(app);
  const pins = readPins(workspace);
  const old = new Map([...pins.values()].filter(isChart).map((pin) => [pinKey(pin), pin]));
  const releases = chosenReleases(app, names, options.cluster);
  const fresh = downloadCharts(workspace, releases).map((download, index) => pinOf(releases[index].chart, download));
  const moved = fresh.filter((pin) => old.get(pinKey(pin))?.digest !== pin.digest);
  const replaced = moved.filter((pin) => old.get(pinKey(pin))?.resolved === pin.resolved);
  if (replaced.length > 0 && !options.acceptDigest) {
    throw new InputError(
      replaced.map(({ name, resolved, repo }) => ({
        message: `${repo} serves ${name} ${resolved} with another digest than ${LOCK_FILE} pins`,
        fix: `see what it changes with --accept-digest --dry-run, and take it with: argosmith update ${name} --accept-digest`,
      })),
    );
  }

  for (const pin of fresh) console.log(describeMove(old.get(pinKey(pin)), pin));
  if (releases.length === 0) console.log('no release uses a chart from a repository');
  if (moved.length === 0) return false;
  const withMoved = (earlier: Pins): Pins => new Map([...earlier, ...moved.map((pin) => [pinKey(pin), pin] as const)]);
  process.stdout.write(`\n${describeChanges(app, pins, withMoved(pins), options.cluster)}`);
  if (options.dryRun) return true;
  withProjectLock(workspace, () => writePins(workspace, withMoved(readPins(workspace))));
  console.log(`\nwrote ${LOCK_FILE}. Next: argosmith synth, then commit both`);
  return true;
}

function chosenReleases(app: GitOpsApp, names: readonly string[], cluster: string | undefined): RemoteRelease[] {
  const { charts, clusters } = walkTree(app);
  const clusterNames = clusters.map(({ node }) => node.id);
  if (cluster !== undefined && !clusterNames.includes(cluster))
    throw new RunError({ message: `main.ts has no cluster ${cluster}`, fix: suggest(cluster, clusterNames) });
  const remotesOf = (isWanted: (id?: string) => boolean): RemoteRelease[] =>
    distinctRemotes(
      charts.flatMap((node) => (isWanted(node.cluster?.node.id) ? (declarationOf(node.chart).release ?? []) : [])),
    );
  const remotes = remotesOf((id) => cluster === undefined || id === cluster);
  const known = [...new Set(remotes.map(({ chart }) => chart.name))];
  const unknown = names.filter((name) => !known.includes(name));
  if (unknown.length > 0)
    throw new RunError(
      unknown.map((name) => ({
        message: `no release uses a chart named ${name} from a repository`,
        fix: suggest(name, known),
      })),
    );

  const chosen = remotes.filter(({ chart }) => names.length === 0 || names.includes(chart.name));
  const elsewhere = new Set(
    remotesOf((id) => cluster !== undefined && id !== cluster).map(({ chart }) => pinKey(chart)),
  );
  const shared = chosen.filter(({ chart }) => elsewhere.has(pinKey(chart)));
  if (shared.length === 0) return chosen;
  const fix = 'leave out --cluster, or give this cluster another `version` of the chart';
  throw new InputError(
    shared.map(({ subject, locate, chart }) => ({
      subject,
      place: locate(),
      message: `another cluster uses the same pin of ${chart.name} ${chart.version}`,
      fix,
    })),
  );
}

function describeMove(old: ChartPin | undefined, { name, version, resolved, digest }: ChartPin): string {
  if (!old) return `${name} ${version}: pinned at ${resolved}`;
  if (old.digest !== digest)
    return old.resolved === resolved
      ? `${name} ${resolved}: ${old.digest} -> ${digest}`
      : `${name} ${version}: ${old.resolved} -> ${resolved}`;
  return version.replace(/^v/, '') === resolved.replace(/^v/, '')
    ? `${name} ${version}: main.ts asks for exactly this version`
    : `${name} ${version}: ${resolved} is the latest that fits`;
}

/** Only the new pins must pass the checks: the old archive may be gone, or the values may already suit the new one. */
function describeChanges(app: GitOpsApp, oldPins: Pins, newPins: Pins, cluster: string | undefined): string {
  const clustersWith = (trialPins: Pins): Checked['clusters'] =>
    prepare({ ...programOf(app, cluster), trialPins }).clusters;
  const objectsOf = ({ files }: Checked['clusters'][number]): KubeObject[] =>
    files.flatMap(({ resources }) => resources.map(({ object }) => object));
  const after = clustersWith(newPins);
  try {
    const before = clustersWith(oldPins);
    return toText(
      after.map((now, index) => ({
        title: now.model.settings.name ?? 'main.ts',
        changes: diffObjects(objectsOf(before[index]), objectsOf(now)),
      })),
      process.stdout,
    );
  } catch (error) {
    if (!(error instanceof ArgosmithError)) throw error;
    return 'main.ts does not render with the old pins. Once the pins have moved, `argosmith diff` shows what changes.\n';
  }
}
