import { ApplicationSet } from 'argosmith';
import { REPO_PROPS, synth, testApp } from '../../support/app';

const source = { repoURL: 'https://git.example.com/me/apps.git', targetRevision: 'main', path: '{{ .team }}' };

function build(props) {
  const app = testApp(REPO_PROPS);
  new ApplicationSet(app, 'teams', {
    generators: '- list:\n    elements: [{ team: red }]',
    applicationName: '{{ .team }}',
    namespace: '{{ .team }}',
    source,
    ...props,
  });
  return synth(app).find('ApplicationSet');
}

test('its Applications use strict Go templates, join the project and create their namespaces', () => {
  expect(build({ labels: { team: '{{ .team }}' } })).toMatchObject({
    metadata: { name: 'teams', namespace: 'argocd' },
    spec: {
      goTemplate: true,
      goTemplateOptions: ['missingkey=error'],
      generators: [{ list: { elements: [{ team: 'red' }] } }],
      template: {
        metadata: { name: '{{ .team }}', labels: { team: '{{ .team }}' } },
        spec: {
          project: 'gitops',
          source,
          destination: { namespace: '{{ .team }}' },
          syncPolicy: { syncOptions: ['CreateNamespace=true'] },
        },
      },
    },
  });
});

test('an item that drops out keeps its objects, unless asked otherwise', () => {
  expect(build({}).spec.syncPolicy).toEqual({ preserveResourcesOnDeletion: true });
  expect(build({ cascadeDelete: true }).spec.syncPolicy).toBeUndefined();
});

test.each(['{{team}}', '{{ path.basename }}', '{{path[0]}}'])(
  'refuses %s, unless Go templates are off',
  (applicationName) => {
    expect(() => build({ applicationName })).toThrow(/template.metadata.name holds .* write \{\{ \./);
    const { spec } = build({ applicationName, spec: { goTemplate: false } });
    expect([spec.template.metadata.name, spec.goTemplateOptions]).toEqual([applicationName, undefined]);
  },
);

test.each(['{{ if .a }}a{{ else }}b{{ end }}', '{{ index .path.segments 0 }}', '{{ .team }}{{`{{ release }}`}}'])(
  'accepts %s',
  (applicationName) => {
    expect(build({ applicationName }).spec.template.metadata.name).toBe(applicationName);
  },
);

test.each([
  [{ applicationName: 'team' }, /its own name/],
  [{ generators: [] }, /use a list/],
  [{ generators: 'list: {}' }, /generators must be a list/],
])('refuses %j', (props, message) => {
  expect(() => build(props)).toThrow(message);
});
