// Writes imports/data/argocd-flags.json: the names of the flags of Argo CD's programs, and the versions that have each.
//   npx tsx scripts/argocd-flags.mts CLONE    CLONE is a git clone of argoproj/argo-cd, with its tags

import { writeFileSync } from 'node:fs';
import { OLDEST, captures, releases, tableText, type Release, type Span } from './argocd-releases.mts';

const PROGRAMS = [
  'argocd-server',
  'argocd-repo-server',
  'argocd-application-controller',
  'argocd-applicationset-controller',
];

/** The source has the flags that are hidden from the manual. */
function declaredFlags(program: string, release: Release): string[] {
  const sources = release.list(`cmd/${program}`).filter((file) => /(?<!_test)\.go$/.test(file));
  return sources.flatMap((file) => captures(release.read(file), /Flags\(\)\.\w+\((?:&[\w.]+, )?"([-\w]+)"/g));
}

/** The manual has the flags that libraries add. Not every program had one from the start. */
function documentedFlags(program: string, release: Release): string[] {
  const manuals = release.list(`docs/operator-manual/server-commands/${program}.md`);
  return manuals.flatMap((file) => captures(release.read(file), /^ +(?:-\w, )?--([-\w]+)/gm));
}

function spansOf(program: string, all: readonly Release[]): Map<string, Span> {
  const spans = new Map<string, Span>();
  let hadManual = false;
  for (const release of all) {
    const declared = declaredFlags(program, release);
    const documented = documentedFlags(program, release);
    for (const flag of [...declared, ...documented]) {
      // A flag that a program's first manual lists, and its source does not, was there all along.
      const first = hadManual || declared.includes(flag) ? release.version : OLDEST;
      spans.set(flag, [spans.get(flag)?.[0] ?? first, release.version]);
    }
    hadManual ||= documented.length > 0;
  }
  return spans;
}

const all = releases();
const programs = PROGRAMS.map((program) => `"${program}":${tableText(spansOf(program, all))}`);
writeFileSync(
  new URL('../imports/data/argocd-flags.json', import.meta.url),
  `{"oldest":${OLDEST},"newest":${all.at(-1)?.version},"programs":{\n${programs.join(',\n')}\n}}\n`,
);
