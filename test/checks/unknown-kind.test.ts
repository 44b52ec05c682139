import { join } from 'node:path';
import { expectFindings, inApp, object } from './support';

const crds = [join(__dirname, 'differential/widget-crd.yaml')];
const findingsOf = (name) => inApp([object(...name.split(' '), 'one')], { crds });

test.each([
  ['networking.k8.io/v1 Ingress', 'networking.k8s.io/v1 Ingress'],
  ['rbac.authorization.k8s.oi/v1 Role', 'rbac.authorization.k8s.io/v1 Role'],
  ['certmanager.io/v1 Certificate', 'cert-manager.io/v1 Certificate'],
  ['external-secret.io/v1 ExternalSecret', 'external-secrets.io/v1 ExternalSecret'],
  ['argoproj.io/v1alpha1 Aplication', 'argoproj.io/v1alpha1 Application'],
  ['gateway.networking.k8s.io/v1 HttpRoute', 'gateway.networking.k8s.io/v1 HTTPRoute'],
  ['example.com/v1 Widegt', 'example.com/v1 Widget'],
])('%s is a slip for %s', (name, meant) =>
  expectFindings(findingsOf(name), new RegExp(`^error unknown-kind: .*did you mean ${meant}\\?`)),
);

test.each([
  'argoproj.io/v1alpha1 Rollout',
  'gateway.networking.k8s.io/v1 TCPRoute',
  'gateway.networking.x-k8s.io/v1alpha1 Gateway',
  'networking.internal.knative.dev/v1alpha1 Ingress',
  'example.org/v1 Widget',
])('%s is only unknown', (name) => expectFindings(findingsOf(name), /^note unknown-kind/));

test('a version that the bundled CRD does not serve is a warning', () =>
  expectFindings(
    findingsOf('external-secrets.io/v1beta1 ExternalSecret'),
    /^warning .*; use external-secrets\.io\/v1;/,
  ));
