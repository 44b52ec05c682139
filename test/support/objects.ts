// Small objects that pass every check.

const podOf = (name, image, claim) => ({
  metadata: { labels: { app: name } },
  spec: {
    containers: [{ name, image, volumeMounts: claim && [{ name: 'data', mountPath: '/data' }] }],
    volumes: claim && [{ name: 'data', persistentVolumeClaim: { claimName: claim } }],
  },
});

export function deployment(name, { image = 'example.com/app:1', claim = undefined } = {}) {
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, template: podOf(name, image, claim) },
  };
}

export function job(name, annotations) {
  const { metadata, spec } = podOf(name, 'example.com/task:1');
  return {
    apiVersion: 'batch/v1',
    kind: 'Job',
    metadata: { name, annotations },
    spec: { template: { metadata, spec: { ...spec, restartPolicy: 'Never' } } },
  };
}

export function claim(name) {
  return {
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: { name },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  };
}

export function widgetCrd() {
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'widgets.example.com' },
    spec: {
      group: 'example.com',
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

export function middleware(name) {
  return { apiVersion: 'traefik.io/v1alpha1', kind: 'Middleware', metadata: { name }, spec: { compress: {} } };
}

export const widget = (name, spec = { size: 1 }) => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name },
  spec,
});

/** Lines of a main.ts for a chart of these objects. `needs` names the charts that it depends on. */
export function chartSource(id, objects, { needs = [], scope = 'app', ...props } = {}) {
  return `{
  const chart = new GitOpsChart(${scope}, '${id}', ${JSON.stringify({ namespace: 'demo', ...props })});
  ${JSON.stringify(objects)}.forEach((object, index) => new ApiObject(chart, String(index), object));
  ${needs.map((other) => `chart.addDependency(${scope}.node.findChild('${other}'));`).join(' ')}
}`;
}
