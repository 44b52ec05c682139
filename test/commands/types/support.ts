import { join } from 'node:path';
import { valuesModule, valuesShape } from '../../../src/commands/types/values/module';
import { REPO, tempFolder } from '../../support/files';
import { run } from '../../support/programs';

/** Gives, for each value, the compiler's complaint against the type of the chart with these files, if it has one. */
export function complaintsAbout(files, values, snippets = []) {
  const types = valuesModule(valuesShape(files, snippets), 'chart');
  const lines = values.map((value, index) => `export const v${index}: Values = ${sourceOf(value)};`);
  const folder = tempFolder({
    'values.ts': types,
    'argosmith.d.ts': 'export declare class SecretValue { #secret; }',
    'cases.ts': `import type { Values } from './values';\n${lines.join('\n')}\n`,
    'tsconfig.json': JSON.stringify({
      compilerOptions: {
        strict: true,
        noEmit: true,
        types: [],
        lib: ['es2015'],
        paths: { argosmith: ['./argosmith.d.ts'] },
      },
    }),
  });
  const { stdout } = run(process.execPath, [join(REPO, 'node_modules/typescript/bin/tsc')], { cwd: folder });
  const complaints = values.map(() => undefined);
  for (const error of stdout.match(/^\S.*/gm) ?? []) {
    const [, line, message] = /^cases.ts\((\d+),\d+\): (.*)/.exec(error) ?? [];
    if (!line) throw new Error(`the generated types are not valid: ${error}`);
    complaints[line - 2] ??= message;
  }
  return complaints;
}

function sourceOf(value) {
  return JSON.stringify(value, (_key, item) => (typeof item === 'bigint' ? Number(item) : item)).replaceAll(
    '\u2028',
    '\\u2028',
  );
}

/** The files of a chart, from their texts. */
export function chartFiles(texts) {
  const all = { 'Chart.yaml': 'apiVersion: v2\nname: demo\nversion: 1.0.0\n', ...texts };
  return new Map(Object.entries(all).map(([name, text]) => [name, Buffer.from(text)]));
}
