// The declarations in lib/types, as a user's editor sees them.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as library from 'argosmith';
import { Construct } from 'constructs';
import { REPO, tempFolder } from './support/files';
import { run } from './support/programs';

const TYPES = join(REPO, 'lib/types');
const interfaces = Array.from(
  readFileSync(join(TYPES, 'props.d.ts'), 'utf8').matchAll(/^export interface (\w+) \{\n([^]*?)^\}/gm),
);
const props = interfaces.flatMap(([, owner, body]) =>
  Array.from(
    body.matchAll(/(?: {2}\/\*\*([^]*?)\*\/\n)? {2}readonly (\S+?)(\??):/g),
    ([, comment = '', name, optional]) => ({ name: `${owner}.${name}`, comment, optional }),
  ),
);

function compile(source, ...flags) {
  const paths = { argosmith: [join(TYPES, 'src/index.d.ts')], 'argosmith/kit': [join(TYPES, 'src/kit/index.d.ts')] };
  const compilerOptions = {
    strict: true,
    noEmit: true,
    module: 'preserve',
    lib: ['ES2023'],
    paths,
    types: ['node'],
    typeRoots: [join(REPO, 'node_modules/@types')],
  };
  const cwd = tempFolder({ 'main.ts': source, 'tsconfig.json': JSON.stringify({ compilerOptions }) });
  return run(process.execPath, [join(REPO, 'node_modules/typescript/bin/tsc'), ...flags], { cwd }).output;
}

test('each construct has a named interface for its props', () => {
  const constructs = Object.keys(library).filter((name) => library[name].prototype instanceof Construct);
  expect(constructs).toContain('ArgoCd');
  expect(interfaces.map(([, name]) => name)).toEqual(expect.arrayContaining(constructs.map((name) => `${name}Props`)));
});

test('every prop is documented', () => {
  expect(props.length).toBeGreaterThan(200);
  expect(props.filter(({ comment }) => !/\w/.test(comment)).map(({ name }) => name)).toEqual([]);
});

test('every optional prop says what it defaults to', () => {
  expect(
    props.filter(({ comment, optional }) => optional && !comment.includes('@default')).map(({ name }) => name),
  ).toEqual([]);
});

test('the declarations are whole, and refuse a mistyped prop by the name of its interface', () => {
  const source = `import { GitOpsApp, Manifests } from 'argosmith';
import { props, text } from 'argosmith/kit';
props({ name: text });
new Manifests(new GitOpsApp(), 'a', { path: 'a', namespce: 'a' });`;
  const errors = compile(source)
    .split('\n')
    .filter((line) => line.includes('error') && !line.includes('node_modules'));
  expect(errors).toEqual([expect.stringMatching(/^main.ts\(4,.*'namespce'.*'ManifestsProps'/)]);
});

test('a subclass of any construct may hand its own props to super', () => {
  const subclasses = ['ArgoCd', 'HelmRelease', 'Manifests', 'Kustomization', 'GitOpsChart', 'Application'].map(
    (name) => `class My${name} extends library.${name} {
  constructor(scope: library.Cluster, readonly options: library.${name}Props & { team: string }) {
    super(scope, 'a', options);
  }
}`,
  );
  expect(compile(["import * as library from 'argosmith';", ...subclasses].join('\n'), '--skipLibCheck')).toBe('');
});

test('a program that imports the library loads neither valibot nor cdk8s-plus', () => {
  const files = compile("import 'argosmith';", '--listFilesOnly');
  expect(files).toContain('props.d.ts');
  expect(files).not.toMatch(/valibot|cdk8s-plus/);
});
