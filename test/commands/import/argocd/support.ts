import { readFileSync } from 'node:fs';
import { toYaml } from '../../../../src/base/yaml/write';
import { configMap, secret } from '../../../support/app';
import { claim, deployment, widget, widgetCrd } from '../../../support/objects';
import { createProject } from '../../../support/project';

export const URL = 'https://git.example.com/me/platform.git';
export const FINALIZER = 'resources-finalizer.argocd.argoproj.io';
const AUTOMATIC = { automated: { prune: true, selfHeal: true }, syncOptions: ['CreateNamespace=true'] };

export const yaml = (...objects) => objects.map((object) => toYaml(JSON.parse(JSON.stringify(object)))).join('---\n');
const argo = (kind, name, spec, metadata = {}) => ({
  apiVersion: 'argoproj.io/v1alpha1',
  kind,
  metadata: { name, namespace: 'argocd', ...metadata },
  spec,
});

/** Builders for the objects of one repository. */
export function argoObjects(url = URL) {
  const source = (fields) => ({ repoURL: url, targetRevision: 'main', ...fields });
  const specOf = (namespace, fields, more) => ({
    project: 'default',
    ...(Array.isArray(fields) ? { sources: fields.map(source) } : { source: source(fields) }),
    destination: { server: 'https://kubernetes.default.svc', namespace },
    syncPolicy: AUTOMATIC,
    ...more,
  });
  return {
    application: (name, fields, { namespace = name, metadata = {}, ...more } = {}) =>
      argo('Application', name, specOf(namespace, fields, more), { finalizers: [FINALIZER], ...metadata }),
    set: (name, generators, template, { namespace = template.name, ...more } = {}) =>
      argo('ApplicationSet', name, {
        generators,
        template: {
          metadata: { name: template.name },
          spec: specOf(namespace, { path: template.path }, template.spec),
        },
        ...more,
      }),
    git: (fields) => ({ git: { repoURL: url, revision: 'main', ...fields } }),
    project: (name, spec) =>
      argo('AppProject', name, { sourceRepos: [url], destinations: [{ server: '*', namespace: '*' }], ...spec }),
  };
}

export const chartFiles = (folder, values, templates) => ({
  [`${folder}/Chart.yaml`]: 'apiVersion: v2\nname: chart\nversion: 1.0.0\n',
  [`${folder}/values.yaml`]: yaml(values),
  ...Object.fromEntries(Object.entries(templates).map(([name, text]) => [`${folder}/templates/${name}`, text])),
});

/** A root that follows its own file, a parent that also has objects, a set, and one Application of each sort. */
export function platformFiles(url = URL) {
  const { application, set, git, project } = argoObjects(url);
  const wave = (number) => ({ annotations: { 'argocd.argoproj.io/sync-wave': String(number) } });
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'shop', labels: { team: 'a' } } };
  const tenant = (name) => ({
    [`tenants/${name}/kustomization.yaml`]: yaml({
      resources: ['../../base'],
      configMapGenerator: [{ name: 'settings', literals: [`tenant=${name}`] }],
    }),
  });
  return {
    'argocd/root.yaml': yaml(application('root', { path: 'argocd' }, { namespace: 'argocd' })),
    'argocd/project.yaml': yaml(project('team', { clusterResourceWhitelist: [{ group: '*', kind: '*' }] })),
    'argocd/apps.yaml': yaml(
      application('infra', { path: 'infra' }, { namespace: 'argocd', metadata: wave(-1) }),
      application(
        'shop',
        { path: 'shop' },
        {
          project: 'team',
          ignoreDifferences: [{ kind: 'Deployment', group: 'apps', jsonPointers: ['/spec/replicas'] }],
        },
      ),
      application('web', [
        {
          path: 'charts/web',
          helm: { valueFiles: ['$own/values/web.yaml'], parameters: [{ name: 'text', value: 'a,b' }] },
        },
        { ref: 'own' },
        { path: 'extras' },
      ]),
      application('script', { path: 'script' }),
    ),
    'argocd/set.yaml': yaml(
      set(
        'tenants',
        [git({ directories: [{ path: 'tenants/*' }] })],
        { name: '{{.path.basename}}', path: '{{.path.path}}' },
        { goTemplate: true },
      ),
    ),
    'infra/all.yaml': yaml(widgetCrd(), application('cache', { path: 'base', kustomize: { namePrefix: 'c-' } })),
    'shop/all.yaml': yaml(namespace, deployment('shop', { claim: 'data' }), claim('data'), widget('w')),
    'shop/secret.yaml': yaml(secret('login', { password: 'in-git-4-ever' })),
    'charts/web/templates/web.yaml': yaml(deployment('web', { image: 'example.com/web:{{ .Values.tag }}' })),
    ...chartFiles(
      'charts/web',
      { tag: '1', text: '' },
      { 'text.yaml': JSON.stringify(configMap('text', { text: '{{ .Values.text }}' })) },
    ),
    'values/web.yaml': 'tag: "2"\ntagg: "3"\n',
    'extras/extra.yaml': yaml(configMap('extra')),
    'script/main.jsonnet': JSON.stringify(configMap('script')),
    'base/kustomization.yaml': 'resources: [app.yaml]\n',
    'base/app.yaml': yaml(deployment('app')),
    ...tenant('blue'),
    ...tenant('green'),
  };
}

/** A checkout of these files, in which the command has run. */
export function imported(files, args = ['argocd'], options = {}) {
  const project = createProject({ ...files, 'package.json': '{ "dependencies": { "argosmith": "0.1.0" } }' });
  project.git('init', '-q', '-b', 'main');
  project.git('remote', 'add', 'origin', 'git@git.example.com:me/platform');
  project.git('add', '-A');
  project.git('commit', '-q', '-m', 'Start');
  const result = project.cli(['import', 'argocd', '--no-install', ...args], options);
  const read = (path) => readFileSync(project.path(path), 'utf8');
  /** Synthesizes, and gives a way to find the objects. */
  const output = () => {
    expect(result).toMatchObject({ status: 0 });
    project.synth();
    const objects = project.objects();
    return (kind, name) => objects.find((object) => object.kind === kind && object.metadata.name === name);
  };
  return { ...project, result, read, output, options };
}
