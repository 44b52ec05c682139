// Where a version is written. It may reach its chart through constants, functions, imports and data files, so each
// spot that spells it gets a number of its own, and a trial run of main.ts shows which number arrives where.

import { groupBy } from '../../base/data';
import {
  ArgosmithError,
  InputError,
  formatPlace,
  messageOf,
  type Finding,
  type Place,
} from '../../base/errors/finding';
import { remember } from '../../base/remember';
import type { ProjectOptions } from '../project';
import { dependenciesOf, type Dependency } from './dependencies';
import { rerun, type Overlay } from './rerun';

/** A version in a file, without its `v`. */
interface Spot extends Place {
  /** In bytes. */
  readonly offset: number;
  readonly text: string;
}

export interface Edit {
  readonly spot: Spot;
  readonly text: string;
  readonly dependencies: readonly Dependency[];
}

/** One character for each byte, so that no other byte of a file changes. */
const BYTES = 'latin1';
/** A version that stands alone, and so is no part of a path or a name. */
const VERSION = /(?<=(?:^|[\s"'`=:@,([])v?)\d+\.\d+\.\d+(?:[-+][\w.+-]+)?(?=$|[\s"'`,;)\]}])/g;
const FIRST_MARK = 7_000_000;

/** The edits that give these dependencies their new versions and move no other, and why any cannot be made. */
export async function editsFor(
  options: ProjectOptions,
  all: readonly Dependency[],
  targets: ReadonlyMap<Dependency, string>,
): Promise<{ edits: Edit[]; findings: Finding[] }> {
  const spots = await spotsOf(options, all, new Set([...targets.keys()].map(({ version = '' }) => bare(version))));
  const edits: Edit[] = [];
  const findings: Finding[] = [];
  for (const [spot, moving] of groupBy(targets.keys(), (dependency) => spots.get(dependency))) {
    if (!spot) {
      findings.push(...moving.map((dependency) => notWritten(dependency, targets.get(dependency) as string)));
      continue;
    }
    const text = bare(targets.get(moving[0]) as string);
    const other = all.find(
      (dependency) => spots.get(dependency) === spot && bare(targets.get(dependency) ?? '') !== text,
    );
    if (other) findings.push(shared(spot, moving[0], other, options.cluster));
    else edits.push({ spot, text, dependencies: moving });
  }
  return { edits, findings };
}

export function overlayOf(edits: readonly Pick<Edit, 'spot' | 'text'>[]): Overlay {
  const byFile = groupBy(edits, ({ spot }) => spot.file);
  return (file, content) => {
    const own = (byFile.get(file) ?? []).toSorted((a, b) => a.spot.offset - b.spot.offset);
    let at = 0;
    const parts = own.flatMap(({ spot, text }) => {
      const kept = content.subarray(at, spot.offset);
      at = spot.offset + spot.text.length;
      return [kept, Buffer.from(text)];
    });
    return Buffer.concat([...parts, content.subarray(at)]);
  };
}

async function spotsOf(
  options: ProjectOptions,
  all: readonly Dependency[],
  versions: ReadonlySet<string>,
): Promise<Map<Dependency, Spot | undefined>> {
  const byMark = new Map<string, Spot>();
  const marked = new Map<string, Buffer>();
  const withMarks: Overlay = (file, content) => {
    const source = content.toString(BYTES);
    const edits = [...source.matchAll(VERSION)]
      .filter(([text]) => versions.has(text))
      .map(({ 0: text, index: offset }) => {
        const spot = { file, offset, text, line: source.slice(0, offset).split('\n').length };
        // It keeps its minor version, which constructs may check.
        const mark = `${text.split('.', 2).join('.')}.${FIRST_MARK + byMark.size}`;
        byMark.set(mark, spot);
        return { spot, text: mark };
      });
    return overlayOf(edits)(file, content);
  };
  const overlay: Overlay = (file, content) => remember(marked, file, () => withMarks(file, content));
  const arrived = await rerun(options, overlay, dependenciesOf).catch((error: unknown) => {
    throw noTrial(error instanceof ArgosmithError ? error.findings[0].message : messageOf(error));
  });
  if (arrived.length !== all.length || arrived.some(({ subject }, index) => subject !== all[index].subject))
    throw noTrial('it makes other constructs');
  return new Map(all.map((dependency, index) => [dependency, byMark.get(bare(arrived[index].version ?? ''))]));
}

function bare(version: string): string {
  return version.replace(/^v/, '');
}

function noTrial(cause: string): InputError {
  return new InputError({
    message: `main.ts depends on the exact versions, and a trial with others failed: ${cause}`,
    fix: 'edit the versions by hand; argosmith outdated lists them',
  });
}

function notWritten({ name, version, subject, locate }: Dependency, target: string): Finding {
  return {
    severity: 'warning',
    subject,
    place: locate(),
    message: `${name} stays at ${version}: that is a default, is computed, or is in no UTF-8 file of the project`,
    fix: `write the version out, as '${target}'`,
  };
}

function shared(spot: Spot, own: Dependency, other: Dependency, cluster: string | undefined): Finding {
  const version = `the version of ${own.name} in ${formatPlace(spot)}`;
  const isElsewhere = cluster !== undefined && other.cluster !== cluster;
  return {
    severity: 'error',
    subject: own.subject,
    place: own.locate(),
    message: `${version} is shared with ${other.subject}, which would not follow`,
    fix: isElsewhere
      ? 'leave out --cluster, or write a version for each cluster'
      : 'update both together, or write a version for each',
  };
}
