// Argo CD renders the charts of example istio-platform, so its synth cannot check their values. This does.
// ARGOSMITH_CHARTS holds kiali-operator, argo-workflows and istio/{base,istiod,cni,gateway}.

import { join } from 'node:path';
import { mapLeaves } from '../../src/base/data';
import { parseSingleYaml } from '../../src/base/yaml/read';
import { parseManifests } from '../../src/model/manifests';
import { tempFolder } from '../support/files';
import { describeWith, mustRun, upstreamChart } from '../support/programs';
import { exampleProject, sourceOf } from './support';

const folderOf = ({ repoURL, chart }) => upstreamChart(repoURL.includes('istio') ? `istio/${chart}` : chart);

function template({ source, destination }, values = source.helm.valuesObject ?? {}) {
  const file = join(tempFolder({ 'values.json': JSON.stringify(values) }), 'values.json');
  return mustRun('helm', [
    'template',
    source.helm.releaseName,
    folderOf(source),
    '-n',
    destination.namespace,
    '-f',
    file,
    '--include-crds',
    '--kube-version=1.34.0',
  ]);
}

/** Istio's charts copy all their values into a ConfigMap, where even a dead key would show. */
function effectOf(text) {
  const objects = parseManifests(text, 'render').map(({ object }) => object);
  return objects
    .filter(({ kind, metadata }) => kind !== 'CustomResourceDefinition' && metadata.name !== 'values')
    .map((object) => {
      if (object.metadata.name !== 'istio-sidecar-injector' || object.kind !== 'ConfigMap') return object;
      const { global, pilot } = JSON.parse(object.data.values);
      return { hub: global.hub, istioNamespace: global.istioNamespace, cni: pilot.cni.enabled };
    });
}

/** The keys that can be given another value without changing the render. */
function deadKeys(spec, values = spec.source.helm.valuesObject ?? {}) {
  const other = (leaf) => (typeof leaf === 'boolean' ? !leaf : typeof leaf === 'number' ? leaf + 1 : `${leaf}x`);
  const render = (some) => JSON.stringify(effectOf(template(spec, some)));
  const original = render(values);
  const keys = [];
  mapLeaves(values, (_leaf, path) => keys.push(path.join('.')));
  return keys.filter(
    (key) => render(mapLeaves(values, (leaf, path) => (path.join('.') === key ? other(leaf) : leaf))) === original,
  );
}

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'example istio-platform with the upstream charts', () => {
  let ours;
  let theirs;
  let specs;
  beforeAll(() => {
    const project = exampleProject('istio-platform');
    project.synth();
    ours = project.objects();
    specs = Object.fromEntries(
      ours.filter(({ spec }) => spec?.source?.chart).map(({ metadata, spec }) => [metadata.name, spec]),
    );
    theirs = Object.values(specs).flatMap((spec) =>
      parseManifests(template(spec), 'render').map(({ object }) => ({
        ...object,
        metadata: { namespace: spec.destination.namespace, ...object.metadata },
      })),
    );
  });
  const ofKind = (objects, kind) => objects.filter((object) => object.kind === kind);
  const named = (objects, kind, name) => ofKind(objects, kind).find(({ metadata }) => metadata.name === name);

  test.each(['istio-base', 'istiod', 'istio-cni', 'general-gateway', 'kiali-operator', 'argo-workflows'])(
    'every value of %s changes the render',
    (name) => {
      expect(deadKeys(specs[name])).toEqual([]);
    },
    300_000,
  );

  test('a misspelt value would be found', () => {
    expect(deadKeys(specs.istiod, { autoscaleMin: 2, autoscaleMinimum: 2, global: { hubb: 'x' } })).toEqual([
      'autoscaleMinimum',
      'global.hubb',
    ]);
  });

  test('each Gateway selects the pods of one Deployment, in the namespace of its certificate', () => {
    expect(ofKind(ours, 'Gateway')).toHaveLength(10);
    for (const { metadata, spec } of ofKind(ours, 'Gateway')) {
      const name = metadata.name.replace(/-http$/, '');
      const selected = ofKind(theirs, 'Deployment').filter((deployment) =>
        Object.entries(spec.selector).every(([key, value]) => deployment.spec.template.metadata.labels[key] === value),
      );
      expect(selected.map((deployment) => deployment.metadata)).toMatchObject([
        { name, namespace: named(ours, 'Certificate', name).metadata.namespace },
      ]);
    }
  });

  test('what our objects and the charts refer to exists on the other side', () => {
    const [{ destination }] = ofKind(ours, 'VirtualService').find(
      ({ metadata }) => metadata.namespace === 'argo-workflows',
    ).spec.http[0].route;
    expect(named(theirs, 'Service', destination.host).spec.ports).toMatchObject([
      { name: 'http', port: destination.port.number },
    ]);
    expect(
      named(theirs, 'ClusterRole', named(ours, 'RoleBinding', 'argo-workflows-sso-admin').roleRef.name),
    ).toBeDefined();

    const config = parseSingleYaml(
      named(theirs, 'ConfigMap', 'argo-workflows-workflow-controller-configmap').data.config,
      'config',
    ).value;
    for (const { name, key } of [
      config.sso.clientId,
      config.sso.clientSecret,
      config.artifactRepository.azure.accountKeySecret,
    ]) {
      expect(Object.keys(named(ours, 'Secret', name).data)).toContain(key);
    }
    expect(named(theirs, 'ServiceAccount', config.workflowDefaults.spec.serviceAccountName)).toBeDefined();
    const mesh = parseSingleYaml(named(theirs, 'ConfigMap', 'istio').data.mesh, 'mesh').value;
    expect(mesh.extensionProviders.map(({ name }) => name)).toContain(
      named(ours, 'Telemetry', 'mesh-default').spec.tracing[0].providers[0].name,
    );
  });

  test('with local copies the same charts are rendered at synth, and pass its checks', () => {
    const project = exampleProject('istio-platform');
    const folders = { IstioMesh: 'istio', Kiali: 'kiali-operator', ArgoWorkflows: 'argo-workflows' };
    const local = sourceOf('istio-platform').replace(
      /new (IstioMesh|Kiali|ArgoWorkflows)\(.*\{/g,
      (start, name) => `${start} chart: { path: ${JSON.stringify(upstreamChart(folders[name]))} },`,
    );
    project.write({ 'main.ts': local });
    project.synth();
    const names = (objects) => ofKind(objects, 'Deployment').map(({ metadata }) => metadata.name);
    expect(names(project.objects())).toEqual(expect.arrayContaining(names(theirs)));
  }, 300_000);
});
