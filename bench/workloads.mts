// Made-up work of any size.

import type { Files } from './measure.mts';
import { GIT_URL } from './site.mts';

const json = JSON.stringify;
const APP = `new GitOpsApp({ repo: { url: '${GIT_URL}' } })`;

/** Ten objects of five kinds that refer to each other. */
function objectsOf(team: number | string): object[] {
  return ['web', 'api'].flatMap((name) => {
    const [metadata, labels] = [{ name, namespace: `team-${team}` }, { app: name }];
    const container = {
      name,
      image: `example.com/${name}:1.${team}`,
      ports: [{ containerPort: 8080 }],
      envFrom: [{ configMapRef: { name } }],
    };
    const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } };
    const path = { path: '/', pathType: 'Prefix', backend: { service: { name, port: { number: 80 } } } };
    const rules = [{ host: `${name}.team-${team}.example.com`, http: { paths: [path] } }];
    return [
      { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
      { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { TEAM: `team-${team}` } },
      {
        apiVersion: 'v1',
        kind: 'Service',
        metadata,
        spec: { selector: labels, ports: [{ port: 80, targetPort: 8080 }] },
      },
      { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template } },
      { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata, spec: { rules } },
    ];
  });
}

export function chartsMain(count: number, { isStock = false, edit = 0 } = {}): string {
  return `import { ApiObject, App, Chart } from 'cdk8s';
${isStock ? 'const app = new App();' : `import { GitOpsApp } from 'argosmith';\nconst app: App = ${APP};`}
const objectsOf = (i: number): any[] => ${json(objectsOf('TEAM_NUMBER')).replaceAll('TEAM_NUMBER', '" + i + "')};
for (let i = 0; i < ${count}; i++) {
  const chart = new Chart(app, 'team-' + i);
  objectsOf(i).forEach((object, index) => new ApiObject(chart, 'o' + index, object));
  if (i === 0) chart.apiObjects[0].metadata.addLabel('edit', '${edit}');
}
app.synth();`;
}

/**
 * Overlays on one base, each with a namespace, an image, two JSON patches and a generator. `edit` changes the first.
 * With `merges`, each has a strategic merge patch too, for which kustomize loads Kubernetes' schemas.
 */
export function kustomizations(count: number, merges: boolean, edit = 0): Files {
  const scaled = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web', namespace: 'team-0' },
    spec: { replicas: 3 },
  };
  const base = objectsOf(0).map((object, index) => [`base/${index}.yaml`, json(object)]);
  const overlays = Array.from({ length: count }, (_, index) => [
    `overlays/team-${index}/kustomization.yaml`,
    json({
      resources: ['../../base'],
      namespace: `team-${index}`,
      images: [{ name: 'example.com/web', newTag: `2.${index}` }],
      configMapGenerator: [{ name: 'settings', literals: [`EDIT=${index === 0 ? edit : 0}`] }],
      patches: [
        ...['web', 'api'].map((name) => ({
          target: { kind: 'Ingress', name },
          patch: json([{ op: 'replace', path: '/spec/rules/0/host', value: `${name}.team-${index}.example.com` }]),
        })),
        ...(merges ? [{ patch: json(scaled) }] : []),
      ],
    }),
  ]);
  return {
    ...(Object.fromEntries([...base, ...overlays]) as Files),
    'base/kustomization.yaml': json({ resources: base.map((_entry, index) => `${index}.yaml`) }),
    'main.ts': `import { GitOpsApp, Kustomization } from 'argosmith';
const app = ${APP};
for (let i = 0; i < ${count}; i++) new Kustomization(app, 'team-' + i, { path: 'overlays/team-' + i });
app.synth();`,
  };
}

/** `terraform show -json` of the objects of so many charts, each a kubernetes_manifest. */
export function terraformState(count: number): string {
  const resources = Array.from({ length: count }, (_, team) => objectsOf(team))
    .flat()
    .map((manifest, index) => ({
      address: `kubernetes_manifest.o${index}`,
      mode: 'managed',
      type: 'kubernetes_manifest',
      name: `o${index}`,
      values: { manifest },
      sensitive_values: {},
    }));
  return json({ format_version: '1.0', values: { root_module: { resources } } });
}

/** A repository with so many Applications, each on a folder of ten objects. */
export function applications(count: number): Files {
  const files = Array.from({ length: count }, (_, team) => {
    const name = `team-${team}`;
    const spec = {
      project: 'default',
      source: { repoURL: GIT_URL, path: `teams/${name}`, targetRevision: 'HEAD' },
      destination: { server: 'https://kubernetes.default.svc', namespace: name },
    };
    const application = {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name, namespace: 'argocd' },
      spec,
    };
    return [
      [`apps/${name}.yaml`, json(application)],
      [
        `teams/${name}/all.yaml`,
        objectsOf(team)
          .map((object) => json(object))
          .join('\n---\n'),
      ],
    ];
  });
  return Object.fromEntries(files.flat()) as Files;
}

/** Argo CD, and so many Secrets with a generated value each. */
export function secretsMain(count: number, recipient: string, isSealed: boolean): string {
  return `import { ApiObject, Chart } from 'cdk8s';
import { ArgoCd, GitOpsApp, SecretValue } from 'argosmith';
const app = new GitOpsApp({ repo: { url: '${GIT_URL}' }, ageRecipients: ['${recipient}'] });
new ArgoCd(app, 'argocd', { sealedSecrets: ${isSealed} });
const shop = new Chart(app, 'shop', { namespace: 'shop' });
for (let index = 0; index < ${count}; index++) {
  const [metadata, stringData] = [{ name: 's' + index }, { password: String(SecretValue.generated()) }];
  new ApiObject(shop, 's' + index, { apiVersion: 'v1', kind: 'Secret', metadata, stringData });
}
app.synth();`;
}

/** A project with one manifest of so many CRDs, as operators publish them. */
export function crdBundle(count: number): Files {
  const crds = Array.from({ length: count }, (_, index) => {
    const fields = Array.from(
      { length: 60 },
      (_field, at) => `          field${at}:
            description: Field ${at} of kind ${index}, in a sentence of the usual length.
            type: string\n`,
    );
    return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: kind${index}s.example.com
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Kind${index}, plural: kind${index}s }
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
${fields.join('')}`;
  });
  return {
    'crds.yaml': crds.join('---\n'),
    'main.ts': `import { GitOpsApp, Manifests } from 'argosmith';
const app = ${APP};
new Manifests(app, 'crds', { path: 'crds.yaml' });
app.synth();`,
  };
}
