import { Checkout } from '../../../../src/commands/import/argocd/checkout';
import { generate } from '../../../../src/commands/import/argocd/generators';
import { describeWith } from '../../../support/programs';
import { createProject } from '../../../support/project';
import { URL, argoObjects } from './support';

const { set, git, application } = argoObjects();
const list = (...elements) => ({ list: { elements } });

describeWith(['git', 'helm'], "an ApplicationSet's generators", () => {
  let checkout;
  beforeAll(() => {
    const project = createProject({
      'apps/My_App/prod/config.json': '{ "team": { "name": "a" }, "env": "prod" }',
      'apps/old/prod/config.json': '[{ "team": { "name": "b" } }, { "team": { "name": "c" } }]',
      'apps/.hidden/x': '',
    });
    project.git('init', '-b', 'main');
    project.git('add', '-A');
    checkout = new Checkout({ root: project.dir, folder: '' }, [application('a', {})], URL);
  });
  const folders = git({ directories: [{ path: 'apps/*' }] });
  const files = git({ files: [{ path: 'apps/**/config.json' }] });
  const namesOf = (generator, name, more) =>
    generate(set('s', [generator], { name, path: 'p' }, more), checkout).map(({ metadata }) => metadata.name);

  test.each([
    [folders, '{{path.basenameNormalized}}-{{ path[0] }}-{{other}}', ['my-app-apps-{{other}}', 'old-apps-{{other}}']],
    [git({ directories: [{ path: 'apps/*' }, { path: 'apps/old', exclude: true }] }), '{{path}}', ['apps/My_App']],
    [files, '{{team.name}}-{{path.filename}}', ['a-config.json', 'b-config.json', 'c-config.json']],
    [
      { ...files, selector: { matchExpressions: [{ key: 'env', operator: 'DoesNotExist' }] } },
      '{{team.name}}',
      ['b', 'c'],
    ],
    [
      { matrix: { generators: [list({ a: 'old' }), git({ directories: [{ path: 'apps/{{a}}/*' }] })] } },
      '{{a}}-{{path.basename}}',
      ['old-prod'],
    ],
    [
      {
        merge: {
          mergeKeys: ['a'],
          generators: [list({ a: '1', b: 'x' }, { a: '2', b: 'x' }), list({ a: '2', b: 'y' })],
        },
      },
      '{{a}}{{b}}',
      ['1x', '2y'],
    ],
  ])('in the older syntax (%#)', (generator, name, expected) => expect(namesOf(generator, name)).toEqual(expected));

  test.each([
    [folders, '{{ .path.basename | normalize }}-{{ index .path.segments 0 | upper }}', ['my-app-APPS', 'old-APPS']],
    [files, '{{ .team.name }}{{ if .env }}-{{ .env }}{{ end }}', ['a-prod', 'b', 'c']],
    [
      git({ directories: [{ path: 'apps/old' }], pathParamPrefix: 'x', values: { v: '{{ .x.path.basename }}' } }),
      '{{ .values.v }}',
      ['old'],
    ],
    [
      {
        matrix: {
          generators: [list({ all: [{ n: 'a' }, { n: 'b' }] }), { list: { elementsYaml: '{{ toJson .all }}' } }],
        },
      },
      '{{ .n }}',
      ['a', 'b'],
    ],
  ])('in Go templates (%#)', (generator, name, expected) =>
    expect(namesOf(generator, name, { goTemplate: true })).toEqual(expected),
  );

  test('templatePatch is merged in, and cannot change the project', () => {
    const templatePatch = 'spec:\n  project: other\n{{- if .manual }}\n  syncPolicy: { automated: null }\n{{- end }}';
    const generators = [list({ n: 'a', manual: true }, { n: 'b', manual: false })];
    const made = generate(
      set('s', generators, { name: '{{ .n }}', path: 'p' }, { goTemplate: true, templatePatch }),
      checkout,
    );
    expect(made.map(({ spec }) => [spec.project, Boolean(spec.syncPolicy.automated)])).toEqual([
      ['default', false],
      ['default', true],
    ]);
  });

  test('a function that only Argo CD has is a reason to stay', () => {
    expect(() => namesOf(list({ a: 'b' }), '{{ slugify .a }}', { goTemplate: true })).toThrow(/"slugify".*kubectl get/);
  });
});
