import { expectFindings, ingress, lint, object, service } from './support';

const annotations = {
  'traefik.ingress.kubernetes.io/router.tls.options': 'default-staff@kubernetescrd',
  'traefik.ingress.kubernetes.io/router.entrypoints': 'websecure',
};

function beside(spec) {
  const routes = [{ match: 'Host(`shop.example.com`) && Path(`/api`)', services: [{ name: 'web', port: 80 }] }];
  const route = object('traefik.io/v1alpha1', 'IngressRoute', 'api', { spec: { routes, ...spec } });
  return lint([service('web'), ingress('web', { annotations }), route]);
}

test("a route that would turn off its host's TLS options is an error", () => {
  expectFindings(beside({ tls: {} }), /^error tls-options: .*the options default-staff@kubernetescrd$/);
});

test('so are options without their provider', () => {
  const bare = { 'traefik.ingress.kubernetes.io/router.tls.options': 'staff' };
  expectFindings(lint([service('web'), ingress('web', { annotations: bare })]), /NAMESPACE-staff@kubernetescrd/);
});

test.each([
  [{ tls: { options: { name: 'staff' } } }],
  [{ tls: {}, entryPoints: ['internal'] }],
  [{ tls: {}, ingressClassName: 'other' }],
  [{}],
])('%j does not', (spec) => {
  expectFindings(beside(spec));
});
