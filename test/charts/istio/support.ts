import { IstioGateway, IstioMesh } from 'argosmith';
import { REPO_PROPS, testApp } from '../../support/app';

export const WILDCARD_TLS = { issuerRef: { name: 'acme' }, dnsNames: ['*.example.com'] };

/** An app with a mesh and the gateway `public`. Its file `key` holds a secret. */
export function platform(meshProps = {}, gatewayProps = {}) {
  const app = testApp(REPO_PROPS, { key: 'an-issued-secret' });
  const mesh = new IstioMesh(app, 'istio', meshProps);
  const gateway = new IstioGateway(app, 'public', { mesh, tls: WILDCARD_TLS, ...gatewayProps });
  return { app, mesh, gateway };
}

export const valuesOf = (application) => application.spec.source.helm.valuesObject;

export const waveOf = (application) => Number(application.metadata.annotations['argocd.argoproj.io/sync-wave']);
