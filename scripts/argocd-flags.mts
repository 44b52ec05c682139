// Writes imports/data/argocd-flags.json: the names of the flags of Argo CD's programs, and the versions that have each.
//   npx tsx scripts/argocd-flags.mts CLONE    CLONE is a git clone of argoproj/argo-cd, with its tags

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';

const PROGRAMS = {
  'argocd-server': 'cmd/argocd-server',
  'argocd-repo-server': 'cmd/argocd-repo-server',
  'argocd-application-controller': 'cmd/argocd-application-controller',
  'argocd-applicationset-controller': 'cmd/argocd-applicationset-controller',
};
/** The oldest Argo CD that a supported chart installs. */
const OLDEST = 211;

const git = (...args) =>
  execFileSync('git', ['-C', process.argv[2], ...args], { encoding: 'utf8', maxBuffer: Infinity });
const versionOf = (tag) => Number(tag.split('.')[0].slice(1)) * 100 + Number(tag.split('.')[1]);
// Sorted by version, so the last patch of each minor version stays.
const tags = new Map(
  git('tag', '--sort=version:refname')
    .split('\n')
    .filter((tag) => /^v\d+\.\d+\.\d+$/.test(tag) && versionOf(tag) >= OLDEST)
    .map((tag) => [versionOf(tag), tag]),
);

/** The manual has the flags that libraries add, and the source has those that are hidden from the manual. */
function flagsOf(program, tag) {
  const manualOf = (name) =>
    git('ls-tree', '--name-only', tag, `docs/operator-manual/server-commands/${name}.md`).trim();
  const sources = git('ls-tree', '-r', '--name-only', tag, PROGRAMS[program])
    .split('\n')
    .filter((file) => /(?<!_test)\.go$/.test(file));
  const declared = sources.flatMap((file) =>
    Array.from(git('show', `${tag}:${file}`).matchAll(/Flags\(\)\.\w+\((?:&[\w.]+, )?"([-\w]+)"/g), ([, flag]) => flag),
  );
  const manual = manualOf(program);
  return {
    hasManual: manual !== '',
    flags: [
      ...declared,
      ...(manual
        ? Array.from(git('show', `${tag}:${manual}`).matchAll(/^ +(?:-\w, )?--([-\w]+)/gm), ([, flag]) => flag)
        : []),
    ],
    declared,
  };
}

const lines = Object.keys(PROGRAMS).map((program) => {
  const spans = {};
  let hadManual = false;
  for (const [version, tag] of tags) {
    const { flags, declared, hasManual } = flagsOf(program, tag);
    // A flag that a program's first manual lists, and its source does not, was there all along.
    for (const flag of flags)
      spans[flag] = [spans[flag]?.[0] ?? (hadManual || declared.includes(flag) ? version : OLDEST), version];
    hadManual ||= hasManual;
  }
  return `"${program}":{\n${Object.keys(spans)
    .sort()
    .map((flag) => `"${flag}":${JSON.stringify(spans[flag])}`)
    .join(',\n')}\n}`;
});
writeFileSync(
  new URL('../imports/data/argocd-flags.json', import.meta.url),
  `{"oldest":${OLDEST},"newest":${[...tags.keys()].at(-1)},"programs":{\n${lines.join(',\n')}\n}}\n`,
);
