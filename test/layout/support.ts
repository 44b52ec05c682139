import { ArgoCd, GitOpsChart } from 'argosmith';
import { ApiObject } from 'cdk8s';
import { programOf } from '../../src/constructs/collect';
import { render } from '../../src/synth/pipeline';
import { REPO_PROPS, testApp } from '../support/app';
import { deployment } from '../support/objects';

/** `charts` gives objects and props by id; `needs` names earlier charts. */
export function appWith(charts, { argocd = undefined, ...appProps } = {}) {
  const app = testApp({ ...REPO_PROPS, ...appProps });
  if (argocd) new ArgoCd(app, 'argocd', argocd);
  for (const [id, [objects, { needs = [], ...props } = {}]] of Object.entries(charts)) {
    const chart = new GitOpsChart(app, id, { namespace: 'demo', ...props });
    objects.forEach((object, index) => new ApiObject(chart, String(index), object));
    for (const other of needs) chart.addDependency(app.node.findChild(other));
  }
  return app;
}

export function laidOut(charts, props = {}) {
  const { files } = render(programOf(appWith(charts, props)), { secrets: 'skip' });
  const isIt =
    (kind, name) =>
    ({ object }) =>
      object.kind === kind && object.metadata.name.match(`^${name}(-[0-9a-f]{10})?$`);
  const fileOf = (kind, name) => files.find(({ resources }) => resources.some(isIt(kind, name)));
  const find = (kind, name) => fileOf(kind, name)?.resources.find(isIt(kind, name)).object;
  const annotation = (key, kind, name) => find(kind, name).metadata.annotations?.[`argocd.argoproj.io/${key}`];
  const wave = (kind, name) => Number(annotation('sync-wave', kind, name) ?? 0);
  return { files, fileOf, find, annotation, wave };
}

/** A Deployment with these fields in its pod's spec, and in its container. */
export function podsWith(name, spec, container = {}) {
  const made = deployment(name);
  Object.assign(made.spec.template.spec.containers[0], container);
  Object.assign(made.spec.template.spec, spec);
  return made;
}

export const reading = (name, secret, more = {}) =>
  podsWith(name, {}, { envFrom: [{ secretRef: { name: secret, ...more } }] });

export function crdOf(kind, group, scope = 'Namespaced') {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural }, versions: [{ name: 'v1', served: true, storage: true, schema }] },
  };
}

/** A webhook for the kinds of `group`, and the Service through which the pods of Deployment `name` answer. */
export function webhookOf(name, group, hook = {}) {
  const rules = [{ apiGroups: [group], apiVersions: ['*'], operations: ['CREATE', 'UPDATE'], resources: ['*'] }];
  const clientConfig = { service: { namespace: 'demo', name } };
  return [
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { selector: { app: name }, ports: [{ port: 443, targetPort: 9443 }] },
    },
    {
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingWebhookConfiguration',
      metadata: { name },
      webhooks: [
        {
          name: `${name}.example.com`,
          admissionReviewVersions: ['v1'],
          sideEffects: 'None',
          clientConfig,
          rules,
          ...hook,
        },
      ],
    },
  ];
}
