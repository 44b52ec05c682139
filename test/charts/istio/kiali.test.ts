import { Kiali, SecretValue } from 'argosmith';
import { decoded, synth } from '../../support/app';
import { platform, valuesOf, waveOf } from './support';

function build(propsOf) {
  const { app, mesh, gateway } = platform();
  new Kiali(app, 'kiali', { mesh, prometheusUrl: 'http://prometheus.monitoring:9090', ...propsOf(gateway) });
  return synth(app);
}

test("Kiali reads Grafana's token from a Secret in its own namespace", () => {
  const { find } = build(() => ({
    grafana: {
      internalUrl: 'http://grafana.monitoring',
      externalUrl: 'https://grafana.example.com',
      token: SecretValue.fromFile('key'),
    },
  }));
  expect(find('Kiali').spec.external_services.grafana).toEqual({
    enabled: true,
    internal_url: 'http://grafana.monitoring',
    external_url: 'https://grafana.example.com',
    auth: { type: 'bearer', token: 'secret:kiali-grafana:token' },
  });
  expect(find('Secret', 'kiali-grafana').metadata.namespace).toBe(find('Kiali').metadata.namespace);
  expect(decoded(find('Secret', 'kiali-grafana'))).toEqual({ token: 'an-issued-secret' });
});

test('it comes after its operator, which comes after the mesh, and both only look', () => {
  const { find } = build(() => ({}));
  expect(['istio-config', 'kiali-operator', 'kiali-config'].map((name) => waveOf(find('Application', name)))).toEqual([
    3, 4, 9999,
  ]);
  expect(valuesOf(find('Application', 'kiali-operator'))).toEqual({ onlyViewOnlyMode: true });
  expect(find('Kiali').spec.deployment.view_only_mode).toBe(true);
});

test('its route follows the name and port in `spec`', () => {
  const { find } = build((gateway) => ({
    gateway,
    hostname: 'kiali.example.com',
    spec: { deployment: { instance_name: 'console' }, server: { port: 8080 } },
  }));
  expect(find('VirtualService').spec.http[0].route[0].destination).toEqual({ host: 'console', port: { number: 8080 } });
  expect(find('Kiali').spec.server.web_fqdn).toBe('kiali.example.com');
});

test('refuses a gateway without a host, more rights than the operator has, and a URL with a password without showing it', () => {
  expect(() => build(() => ({ spec: { deployment: { view_only_mode: false } } }))).toThrow(/set viewOnly: false/);
  expect(() => build((gateway) => ({ gateway }))).toThrow(/no effect without hostname/);
  expect(() => build(() => ({ prometheusUrl: 'http://admin:hunter2@prometheus.example.com' }))).toThrow(
    /prometheusUrl cannot be this text/,
  );
});
