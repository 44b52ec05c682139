// Which charts, files and bases of a cluster have another pin than before.

import { identityOf } from '../../model/object';
import {
  contentOf,
  describeRemote,
  isChart,
  isFile,
  pinKey,
  type ChartPin,
  type Pin,
  type UsedPin,
} from '../../model/pins';
import type { DeclaredChart, Program } from '../../model/program';
import type { ObjectChange } from './objects';
import type { Entry } from './report/model';
import { noteOnStep } from './report/steps';

export interface PinChange {
  readonly program: Program;
  /** Those of the whole project. */
  readonly before: readonly Pin[];
  readonly after: readonly UsedPin[];
}

export function versionEntries(
  pins: PinChange,
  cluster: string | undefined,
  changes: readonly ObjectChange[],
): Entry[] {
  const { program } = pins;
  const charts = program.clusters.find(({ settings }) => settings.name === cluster)?.charts ?? [];
  return pinsIn(program, cluster, pins.after).flatMap((used): Entry[] => {
    const { pin, subject } = used;
    if (!isChart(pin)) {
      const old = pins.before.find((other) => pinKey(other) === pinKey(pin));
      if (old) return contentOf(old) === contentOf(pin) ? [] : [pinEntry(old, pin)];
      const earlier = pins.before.find((other) => shapeOf(other) === shapeOf(pin) && !isUsed(other, pins.after));
      const type = earlier ? 'changed' : 'added';
      const [before, after] = [earlier && describeRemote(earlier), describeRemote(pin)];
      return [{ topic: 'version', type, subject: isFile(pin) ? 'URL' : 'base', before, after }];
    }
    const chart = charts.find(({ release }) => release?.subject === subject);
    const old = predecessorOf(pin, pins, chart ? changesOf(chart, changes) : changes);
    if (!old) return pins.before.some((other) => contentOf(other) === pin.digest) ? [] : [pinEntry(old, pin)];
    const { defaultEntries } = require('./defaults') as typeof import('./defaults');
    return [pinEntry(old, pin), ...(used.values ? defaultEntries(program.workspace, used, old, pin) : [])];
  });
}

/** A construct's path starts with the name of its Cluster. */
export function pinsIn<P extends { subject: string }>(
  program: Program,
  cluster: string | undefined,
  pins: readonly P[],
): P[] {
  const names = program.clusters.map(({ settings }) => settings.name);
  return pins.filter(({ subject }) => names.find((name) => subject.startsWith(`${name}/`)) === cluster);
}

export function pinEntry(before: Pin | undefined, after: Pin): Entry {
  const isVersioned = isChart(after) && (!before || !isChart(before) || before.resolved !== after.resolved);
  const versionOf = (pin: Pin): string => (isVersioned && isChart(pin) ? pin.resolved : shortContent(pin));
  return {
    topic: 'version',
    type: before ? 'changed' : 'added',
    subject: isVersioned ? after.name : describeRemote(after),
    before: before && versionOf(before),
    after: versionOf(after),
    note: before && isVersioned ? noteOnStep(versionOf(before), versionOf(after)) : undefined,
  };
}

export function shortContent(pin: Pin): string {
  return contentOf(pin).replace(/([\da-f]{12})[\da-f]+$/, '$1');
}

/** The lock file does not say who used a pin. Where it had several of a chart, the chart's own label tells. */
function predecessorOf(
  pin: ChartPin,
  { before, after }: PinChange,
  changes: readonly ObjectChange[],
): ChartPin | undefined {
  const others = before.filter(isChart).filter(({ name, digest }) => name === pin.name && digest !== pin.digest);
  const oldValues = new Set(changes.flatMap(({ fields }) => fields.map((field) => field.before)));
  const labelled = others.find(({ name, resolved }) => oldValues.has(`${name}-${resolved.replaceAll('+', '_')}`));
  if (labelled) return labelled;
  const isNew = !before.some((other) => contentOf(other) === pin.digest);
  const hasChanged = changes.some(({ type }) => type !== 'added');
  const dropped = others.find(({ digest }) => !after.some((used) => contentOf(used.pin) === digest));
  if (isNew) return dropped ?? (hasChanged ? others.at(-1) : undefined);
  return hasChanged ? dropped : undefined;
}

/** The same for a URL or ref in any version. */
function shapeOf(pin: Pin): string {
  return pinKey(pin).replace(/\d+/g, '');
}

function isUsed(pin: Pin, used: readonly UsedPin[]): boolean {
  return used.some((other) => pinKey(other.pin) === pinKey(pin));
}

function changesOf({ unit }: DeclaredChart, changes: readonly ObjectChange[]): ObjectChange[] {
  const own = new Set(unit.resources.map(({ object }) => identityOf(object)));
  return changes.filter(({ object }) => own.has(identityOf(object)));
}
