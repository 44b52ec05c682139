// The work of `argosmith types`.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { createFilesMatcher } from 'get-tsconfig';
import { formatFindings } from '../../base/errors/format';
import { readTextFile, writeFileAtomically } from '../../base/files';
import { workspaceOf } from '../../constructs/declarations';
import { tsconfigFor } from '../loader/tsconfig';
import { findEntry, runApp, startDir, type ProjectOptions } from '../project';
import { ATTRIBUTES, CRDS_FOLDER, VALUES_FOLDER } from './folders';
import { refreshTypes } from './review';
import { standInForCrds } from './stand-ins';

export async function writeTypes(flags: ProjectOptions): Promise<void> {
  let count = 0;
  const list = (files: readonly string[]): void => {
    count += files.length;
    for (const file of files) console.log(`  ${existsSync(file) ? '+' : '-'} ${relative(startDir, file)}`);
  };
  await runApp({ ...flags, standInFor: standInForCrds }, (app) => {
    const { rootDir } = workspaceOf(app);
    for (const file of [VALUES_FOLDER, CRDS_FOLDER].map((folder) => join(rootDir, folder, ATTRIBUTES.name)))
      if (!existsSync(file)) writeFileAtomically(file, ATTRIBUTES.text);
    list(showToEditors(findEntry(flags), join(rootDir, VALUES_FOLDER)));
    refreshTypes(app, list, true);
  });
  console.log(count > 0 ? 'commit these files; synth and update keep them up to date' : 'the types are up to date');
}

/** Nothing imports the types of values, so the tsconfig must include them. Gives the file if it was changed. */
function showToEditors(entry: string, folder: string): string[] {
  const tsconfig = tsconfigFor(dirname(entry));
  if (tsconfig && createFilesMatcher(tsconfig)(join(folder, 'chart.d.ts'))) return [];
  const file = tsconfig?.path ?? join(dirname(entry), 'tsconfig.json');
  const patternOf = (path: string): string => JSON.stringify(relative(dirname(file), path).replaceAll(sep, '/'));
  if (!tsconfig) {
    const options =
      '{ "module": "preserve", "types": ["node"], "strict": false, "skipLibCheck": true, "noEmit": true }';
    writeFileAtomically(
      file,
      `{\n  "compilerOptions": ${options},\n  "include": [${patternOf(entry)}, ${patternOf(folder)}]\n}\n`,
    );
    return [file];
  }

  // As text, which keeps the user's comments and layout.
  const text = readTextFile(file);
  const edited = text.replace(
    /^(?![ \t]*\/\/)(.*"include"\s*:\s*\[)(\s*)/m,
    (_all, start: string, space: string) => `${start}${space}${patternOf(folder)},${space || ' '}`,
  );
  if (edited !== text && !tsconfig.config.include?.includes(JSON.parse(patternOf(folder)))) {
    writeFileAtomically(realpathSync(file), edited, statSync(file).mode);
    return [file];
  }
  const message = 'editors do not see the types of values, since this file leaves them out';
  const fix = `have "include" name ${patternOf(folder)}, and "exclude" not cover it`;
  process.stderr.write(formatFindings([{ severity: 'warning', place: { file }, message, fix }], process.stderr));
  return [];
}
