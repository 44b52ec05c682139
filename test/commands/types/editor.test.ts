// What an editor shows, asked of the language service that editors run.

import { readFileSync } from 'node:fs';
import ts from '@typescript/typescript6';
import { describeWith } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { demoChart, typedProject } from './project';

/** `|` in the body of main.ts marks the cursor. */
function editorFor(project) {
  const main = project.path('main.ts');
  const { config } = ts.readConfigFile(project.path('tsconfig.json'), ts.sys.readFile);
  const { options, fileNames } = ts.parseJsonConfigFileContent(config, ts.sys, project.dir);
  let [text, version] = ['', 0];
  const service = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCompilationSettings: () => options,
    getScriptFileNames: () => fileNames,
    getScriptVersion: (file) => String(file === main && version),
    getScriptSnapshot: (file) => ts.ScriptSnapshot.fromString(file === main ? text : readFileSync(file, 'utf8')),
    getDefaultLibFileName: ts.getDefaultLibFilePath,
  });
  const type = (body) => {
    const marked = mainTs(body);
    [text, version] = [marked.replace('|', ''), version + 1];
    return marked.indexOf('|');
  };
  return {
    completions: (body) => service.getCompletionsAtPosition(main, type(body), {}).entries.map(({ name }) => name),
    hover: (body) => {
      const { displayParts, documentation, tags = [] } = service.getQuickInfoAtPosition(main, type(body));
      const tagTexts = tags.map(({ name, text: parts }) => `@${name} ${ts.displayPartsToString(parts)}`);
      return [...[displayParts, documentation].map(ts.displayPartsToString), ...tagTexts].join('\n');
    },
    squiggles: (body) => {
      type(body);
      return service
        .getSemanticDiagnostics(main)
        .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
    },
  };
}

describeWith(['helm'], "a chart's values", () => {
  const release = (values, more = '') =>
    `new HelmRelease(app, 'demo', { chart: { path: 'demo' }, values: ${values}, ${more} });`;
  let editor;
  beforeAll(() => {
    editor = editorFor(typedProject({ ...demoChart('demo'), 'main.ts': mainTs(release('{}')) }));
  });

  test('are offered, also those that only a template reads, and the fields of Kubernetes', () => {
    expect(editor.completions(release('{ | }'))).toEqual([
      'global',
      'nameOverride',
      'password',
      'replicaCount',
      'resources',
    ]);
    expect(editor.completions(release('{ resources: { | } }'))).toEqual(['claims', 'limits', 'requests']);
  });

  test("show the chart's comment and default", () => {
    expect(editor.hover(release('{ replica|Count: 2 }'))).toMatch(
      /replicaCount\?: number.*\nHow many pods run\.\n@default 1$/,
    );
  });

  test('get a squiggle for a typo, unless the key is allowed', () => {
    expect(editor.squiggles(release('{ replicaCont: 2 }'))).toEqual([expect.stringContaining("'replicaCount'?")]);
    expect(editor.squiggles(release('{ extra: { a: 1 } }', "allowUnusedValues: ['extra.a']"))).toEqual([]);
    expect(editor.squiggles(release('{ extra: 1, replicaCont: 2 }', "allowUnusedValues: ['extra']"))).toHaveLength(1);
  });

  test.each([
    release('{ password: SecretValue.generated(), replicaCount: null, nameOverride: undefined }'),
    `const values: Record<string, unknown> = {};\n${release('values')}`,
    "new HelmRelease(app, 'other', { chart: { path: 'other' }, values: { anything: 1 } });",
    "const path: string = 'demo';\nnew HelmRelease(app, 'demo', { chart: { path }, values: { anything: 1 } });",
    `const all: HelmRelease[] = [${release('{}').slice(0, -1)}];`,
    `class Ours extends HelmRelease { constructor(props: import('argosmith').HelmReleaseProps) { super(app, 'a', props); } }`,
  ])('leave this alone: %s', (body) => {
    expect(editor.squiggles(body)).toEqual([]);
  });

  test('leave the other props as they are', () => {
    expect(editor.squiggles(release('{}', "namespce: 'a'"))).toEqual([expect.stringContaining("'namespace'?")]);
    expect(editor.hover(release('{}', "release|Name: 'a'"))).toContain('@default');
    expect(editor.completions("new HelmRelease(app, 'demo', { chart: { | } });")).toEqual([
      'name',
      'path',
      'repo',
      'version',
    ]);
    expect(editor.completions("new HelmRelease(app, 'demo', { | });")).toContain('namespace');
  });

  test("a CRD's class shows its fields and their descriptions", () => {
    const link = (spec) => `import { Link } from './imports/crds/example.com';\nnew Link(app, 'a', { spec: ${spec} });`;
    expect(editor.completions(link('{ | }'))).toEqual(['repoURL']);
    expect(editor.hover(link("{ repo|URL: 'a' }"))).toContain('Where it comes from.');
  });
});

describe('without `argosmith types`', () => {
  const compilerOptions = { module: 'preserve', strict: true, lib: ['es2022'] };
  const editor = editorFor(createProject({ 'tsconfig.json': JSON.stringify({ compilerOptions }), 'main.ts': '' }));
  const argoCd = (props) => `new ArgoCd(app, 'argocd', { ${props} });`;

  test("the built-in install's values are typed", () => {
    expect(editor.completions(argoCd('values: { server: { service: { | } } }'))).toContain('servicePortHttp');
    expect(editor.completions(argoCd('values: { server: { tolerations: [{ | }] } }'))).toContain('effect');
    expect(editor.squiggles(argoCd('values: { server: { replica: 2 } }'))).toHaveLength(1);
  });

  test.each([
    argoCd("chart: { version: '10.1.1' }, values: { dex: { resources: {} } }"),
    "new ArgoCd(app, 'argocd');",
    `const values = { server: { service: { type: 'NodePort' } }, dex: { enabled: false } };\n${argoCd('values')}`,
    `const values: Record<string, unknown> = {};\n${argoCd('values')}`,
    "const props: import('argosmith').ArgoCdProps = {};\nnew ArgoCd(app, 'argocd', { ...props, namespace: 'a' });",
    `class Ours extends ArgoCd { constructor() { super(app, 'a', { chart: { version: '10' }, values: { a: 1 } }); } }`,
  ])('this is no error: %s', (body) => {
    expect(editor.squiggles(body)).toEqual([]);
  });
});
