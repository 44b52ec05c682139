// Two clusters of one rendering against each other.

import { mapLeaves } from '../../base/data';
import { RunError } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { isApplication } from '../../layout/applications';
import type { ClusterRendering } from '../../model/files';
import { isCrd, type KubeObject } from '../../model/object';
import { isSeedPath } from '../../model/paths';
import { contentOf, isChart, type UsedPin } from '../../model/pins';
import type { Program } from '../../model/program';
import type { Rendering } from '../../synth/rendering';
import { countChanges } from './format';
import { diffObjects, outlineOf } from './objects';
import { differencesOf } from './report/entries';
import type { Comparison, Entry } from './report/model';
import { withSuccessors } from './successors';
import { pinEntry, pinsIn } from './versions';

/** Leaves out the clusters that are not compared. */
export function withOnly(program: Program, names: readonly string[]): Program {
  const known = program.clusters.flatMap(({ settings }) => settings.name ?? []);
  const clusters = names.map((name) => {
    const found = program.clusters.find(({ settings }) => settings.name === name);
    if (found) return found;
    const fix = known.length > 0 ? suggest(name, known) : '--from and --to each take the id of a Cluster';
    throw new RunError({ message: `main.ts has no cluster ${name}`, fix });
  });
  return { ...program, clusters, isWhole: false };
}

/** What would change in the second cluster if it became like the first. Values of Secrets are never compared. */
export function promotion(program: Program, { clusters: [from, to], pins }: Rendering): Comparison[] {
  const changes = withSuccessors(diffObjects(objectsOf(to, to), objectsOf(from, to)));
  const [before, after] = [to, from].map(({ settings }) => pinsIn(program, settings.name, pins));
  const versions = [...kubernetesEntries(to, from), ...after.flatMap((used) => pinEntries(used, before))];
  const summary = countChanges(changes).join(', ') || (versions.length > 0 ? 'no object differs' : 'no differences');
  const title = `${to.settings.name} made like ${from.settings.name}`;
  return [{ total: { title, summary }, entries: [...versions, ...differencesOf(changes)] }];
}

function kubernetesEntries(to: ClusterRendering, from: ClusterRendering): Entry[] {
  const [before, after] = [to, from].map(({ settings }) => settings.kubernetesVersion);
  return before === after ? [] : [{ topic: 'version', type: 'changed', subject: 'Kubernetes', before, after }];
}

/** Its counterpart is the pin of the construct with the same id, or else of a chart of the same name. */
function pinEntries(used: UsedPin, others: readonly UsedPin[]): Entry[] {
  const idOf = ({ subject }: UsedPin): string => subject.slice(subject.indexOf('/'));
  const nameOf = ({ pin }: UsedPin): string => (isChart(pin) ? pin.name : '');
  const alike = others.filter((other) => nameOf(other) === nameOf(used));
  const own = alike.filter((other) => idOf(other) === idOf(used));
  const candidates = own.length > 0 || !isChart(used.pin) ? own : alike;
  if (candidates.some(({ pin }) => contentOf(pin) === contentOf(used.pin))) return [];
  return [pinEntry(candidates[0]?.pin, used.pin)];
}

/** That each cluster's Applications follow its own folder is no difference, so all get the folders of `like`. */
function objectsOf(cluster: ClusterRendering, like: ClusterRendering): KubeObject[] {
  const [own, other] = [cluster, like].map(({ settings }) => settings.repo?.path);
  const moved = (object: KubeObject): KubeObject => {
    if (!isApplication(object) || own === undefined) return object;
    const spec = object.spec as { source?: { path?: string } };
    const path = spec.source?.path;
    if (path === undefined || !`${path}/`.startsWith(`${own}/`)) return object;
    return { ...object, spec: { ...spec, source: { ...spec.source, path: other + path.slice(own.length) } } };
  };
  return cluster.files
    .filter(({ path }) => !isSeedPath(path))
    .flatMap(({ resources }) => resources.map(({ object }) => moved(withoutOwnName(outlineOf(object), cluster))));
}

/** cdk8s makes names and labels of a construct's path and its hash, such as prod-shop-web-c8f6aa46. */
function withoutOwnName(object: KubeObject, { settings }: ClusterRendering): KubeObject {
  if (isCrd(object)) return object;
  const derived = new RegExp(`\\b${settings.name}-([\\w.-]+?)-c8[\\da-f]{6}\\b`, 'g');
  return mapLeaves(object, (leaf) => (typeof leaf === 'string' ? leaf.replace(derived, '$1') : leaf)) as KubeObject;
}
