// The same work, written for argosmith and for each peer.

import { readFileSync } from 'node:fs';

const json = JSON.stringify;
const MAIN = readFileSync(new URL('../main.ts', import.meta.url), 'utf8');
const REPO = "{ repo: { url: 'https://git.example.com/me/homelab.git' } }";

/** The repository's main.ts on the upstream chart. `edit` changes an Ingress annotation, and `replicas` a Helm value. */
export function argoMain(chart, { edit = 0, replicas = 1 } = {}) {
  return MAIN.replace(/\/\/ chart: .*/, `chart: { path: ${json(chart)} }, replicas: { server: ${replicas} },`).replace(
    "'traefik'",
    `'traefik', annotations: { edit: '${edit}' }`,
  );
}

export function clustersMain(chart, count) {
  return `import { ArgoCd, Cluster, GitOpsApp, SecretValue } from 'argosmith';
const app = new GitOpsApp(${REPO});
for (let i = 0; i < ${count}; i++) {
  new ArgoCd(new Cluster(app, 'c' + i), 'argocd', { hostname: 'argocd.c' + i + '.example.com', ingress: { controller: 'traefik' }, adminPassword: SecretValue.generated(), chart: { path: ${json(chart)} } });
}
app.synth();`;
}

export const valuesFor = (domain) => ({ global: { domain }, configs: { params: { 'server.insecure': true } } });

export function helmfile(chart, count) {
  const release = (_, i) => ({
    name: 'argocd',
    namespace: `argocd${i || ''}`,
    chart,
    values: [valuesFor(`argocd.c${i}.example.com`)],
  });
  return `releases:\n${Array.from({ length: count }, release)
    .map((entry) => `  - ${json(entry)}\n`)
    .join('')}`;
}

export function stockMain(chart) {
  return `import { App, Chart, Helm } from 'cdk8s';
const app = new App();
new Helm(new Chart(app, 'argocd'), 'argocd', { chart: ${json(chart)}, releaseName: 'argocd', namespace: 'argocd', values: ${json(valuesFor('argocd.example.com'))} });
app.synth();`;
}

/** Ten objects of five kinds that refer to each other. The text serves as code and, evaluated, as data. */
const TEN_OBJECTS = `(i: number) => ['web', 'api'].flatMap((name): any[] => {
  const [metadata, labels] = [{ name, namespace: 'team-' + i }, { app: name }];
  const container = { name, image: 'example.com/' + name + ':1.' + i, ports: [{ containerPort: 8080 }], envFrom: [{ configMapRef: { name } }] };
  const path = { path: '/', pathType: 'Prefix', backend: { service: { name, port: { number: 80 } } } };
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { TEAM: 'team-' + i } },
    { apiVersion: 'v1', kind: 'Service', metadata, spec: { selector: labels, ports: [{ port: 80, targetPort: 8080 }] } },
    { apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } } } },
    { apiVersion: 'networking.k8s.io/v1', kind: 'Ingress', metadata, spec: { rules: [{ host: name + '.team-' + i + '.example.com', http: { paths: [path] } }] } },
  ];
})`;

export function chartsMain(count, { stock = false, chained = false, edit = 0 } = {}) {
  return `import { ApiObject, App, Chart } from 'cdk8s';
${stock ? 'const app = new App();' : `import { GitOpsApp } from 'argosmith';\nconst app: App = new GitOpsApp(${REPO});`}
const objectsOf = ${TEN_OBJECTS};
let last: Chart | undefined;
for (let i = 0; i < ${count}; i++) {
  const chart = new Chart(app, 'team-' + i);
  objectsOf(i).forEach((object, index) => new ApiObject(chart, 'o' + index, object));
  ${chained ? 'if (last) chart.addDependency(last);' : ''}
  last = chart;
}
last?.apiObjects[0].metadata.addLabel('edit', '${edit}');
app.synth();`;
}

/** `terraform show -json` of as many objects, each a kubernetes_manifest. */
export function terraformState(count) {
  const objectsOf = new Function(`return ${TEN_OBJECTS.replace(': number', '').replace(': any[]', '')}`)();
  const resources = Array.from({ length: count }, (_, i) => objectsOf(i))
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
