// What a gateway's pods do on their two ports.

import type { Construct } from 'constructs';
import {
  EnvoyFilter,
  Gateway,
  VirtualService,
  type EnvoyFilterSpecConfigPatches,
} from '../../imports/networking.istio.io';
import { Telemetry } from '../../imports/telemetry.istio.io';
import type { Checked } from './gateway-props';

const HSTS: EnvoyFilterSpecConfigPatches = {
  applyTo: 'ROUTE_CONFIGURATION',
  match: { context: 'GATEWAY', routeConfiguration: { portNumber: 443 } },
  patch: {
    operation: 'MERGE',
    value: {
      response_headers_to_add: [
        { header: { key: 'strict-transport-security', value: 'max-age=31536000' }, append_action: 'ADD_IF_ABSENT' },
      ],
    },
  },
};

interface Listeners extends Pick<Checked, 'hosts' | 'hsts' | 'accessLog'> {
  readonly name: string;
  /** The labels of the gateway's pods. */
  readonly selector: Record<string, string>;
  /** The TLS Secret. */
  readonly credentialName: string;
}

export function addListeners(scope: Construct, listeners: Listeners): void {
  const { name, selector, hosts, credentialName } = listeners;
  const tls = { mode: 'SIMPLE', credentialName, minProtocolVersion: 'TLSV1_2' } as const;
  new Gateway(scope, 'gateway', {
    metadata: { name },
    spec: { selector, servers: [{ port: { name: 'https', number: 443, protocol: 'HTTPS' }, hosts, tls }] },
  });
  addRedirect(scope, listeners);
  if (listeners.hsts) {
    new EnvoyFilter(scope, 'hsts', {
      metadata: { name: `${name}-hsts` },
      spec: { workloadSelector: { labels: selector }, configPatches: [HSTS] },
    });
  }
  if (listeners.accessLog) {
    new Telemetry(scope, 'access-log', {
      metadata: { name: `${name}-access-log` },
      spec: { selector: { matchLabels: selector }, accessLogging: [{ providers: [{ name: 'envoy' }] }] },
    });
  }
}

/**
 * A server's `httpsRedirect` comes before every route, and so before that of an HTTP-01 challenge. A route that takes
 * all paths comes last. It has a Gateway of its own, so that no other route of the hosts is served in plain HTTP.
 */
function addRedirect(scope: Construct, { name, selector, hosts }: Listeners): void {
  const metadata = { name: `${name}-http` };
  new Gateway(scope, 'plain-gateway', {
    metadata,
    spec: { selector, servers: [{ port: { name: 'http', number: 80, protocol: 'HTTP' }, hosts }] },
  });
  const redirect = { scheme: 'https', derivePort: 'FROM_PROTOCOL_DEFAULT' } as const;
  new VirtualService(scope, 'redirect', { metadata, spec: { hosts, gateways: [metadata.name], http: [{ redirect }] } });
}
