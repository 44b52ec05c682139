// The defaults that differ between two versions of a chart, where the user's values leave them in force.

import { Cache } from '../../base/cache';
import { getPath, isRecord, type Data } from '../../base/data';
import { ArgosmithError, RunError } from '../../base/errors/finding';
import { fromJsonText, toJsonText } from '../../base/json';
import type { Workspace } from '../../base/workspace';
import type { ChartPin, Wanted } from '../../model/pins';
import { unpack } from '../../sources/helm/chart/archive';
import { chartTree, declaredValues } from '../../sources/helm/chart/tree';
import { downloadCharts } from '../../sources/helm/source/sources';
import { readStored } from '../../sources/lock/store';
import { diffFields, formatSteps, type FieldChange, type Step } from './fields';
import { fieldLines } from './lines';
import { some, type Entry } from './report/model';

const KEYS_SHOWN = 8;

export function defaultEntries(workspace: Workspace, release: Wanted, old: ChartPin, now: ChartPin): Entry[] {
  const common = {
    topic: 'default',
    type: 'changed',
    subject: now.name,
    before: old.resolved,
    after: now.resolved,
  } as const;
  let changes: FieldChange[];
  try {
    const [before, after] = [old, now].map((pin) => defaultsOf(workspace, release, pin));
    changes = diffFields(before, after);
  } catch (error) {
    if (!(error instanceof ArgosmithError)) throw error;
    return [{ ...common, note: `not known: ${error.findings[0].message}` }];
  }
  const inForce = changes.filter(({ path }) => !release.values?.some((layer) => isSet(layer, path)));
  const isKey = ({ path }: FieldChange): boolean => path.every((step) => typeof step === 'string');
  const added = inForce.filter((change) => isKey(change) && change.before === undefined);
  const removed = inForce.filter((change) => isKey(change) && change.after === undefined);
  const changed = inForce.filter((change) => !added.includes(change) && !removed.includes(change)).map(fieldLines);
  const listed = (label: string, keys: readonly FieldChange[]): string[] =>
    keys.length > 0
      ? [
          `${label}: ${some(
            keys.map(({ path }) => formatSteps(path)),
            KEYS_SHOWN,
          )}`,
        ]
      : [];
  const details = [
    ...changed.filter((lines) => lines.length === 1).flat(),
    ...listed('- keys that are gone', removed),
    ...listed('+ new keys', added),
    ...changed.filter((lines) => lines.length > 1).flat(),
  ];
  return details.length > 0 ? [{ ...common, details }] : [];
}

/** Maps merge with the defaults, and anything else replaces them. */
function isSet(values: unknown, [key, ...rest]: readonly Step[]): boolean {
  if (!isRecord(values)) return values !== undefined;
  return typeof key === 'string' ? isSet(getPath(values, [key]), rest) : Object.keys(values).length > 0;
}

function defaultsOf(workspace: Workspace, release: Wanted, pin: ChartPin): Data {
  const read = (): Data => {
    const archive = readStored(workspace, 'charts', pin.digest) ?? downloaded(workspace, release, pin);
    // Templates would be parsed too, for nothing.
    const files = [...unpack(archive, pin.name)].filter(([path]) => !/(^|\/)templates\//.test(path));
    return declaredValues(chartTree(new Map(files)));
  };
  return fromJsonText(new Cache(workspace, 'defaults').text(pin.digest, () => toJsonText(read())));
}

function downloaded(workspace: Workspace, { subject, locate }: Wanted, pin: ChartPin): Uint8Array {
  const chart = { repo: pin.repo, name: pin.name, version: pin.resolved };
  const [{ archive, digest }] = downloadCharts(workspace, [{ subject, locate, chart }]);
  if (digest === pin.digest) return archive;
  throw new RunError({ message: `${pin.repo} serves ${pin.name} ${pin.resolved} with another digest than was pinned` });
}
