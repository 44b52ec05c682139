// Controllers that take everything from one Ingress and its annotations.

import type { Construct } from 'constructs';
import type { IngressProps } from '../props/ingress';
import { addIngress, type Route } from './route';

export function addAnnotatedIngress(
  scope: Construct,
  { controller, className = controller, annotations }: IngressProps<'nginx' | 'cilium'>,
  route: Route,
): void {
  const { name, tlsSecret, termination } = route;
  const own = {
    nginx: {
      'nginx.ingress.kubernetes.io/backend-protocol': termination === 'server' ? 'HTTPS' : 'HTTP',
      'nginx.ingress.kubernetes.io/force-ssl-redirect': tlsSecret && 'true',
    },
    cilium: {
      'ingress.cilium.io/tls-passthrough': termination === 'server' ? 'enabled' : undefined,
      'ingress.cilium.io/force-https': tlsSecret && 'enabled',
    },
  };
  addIngress(scope, route, { name, className, tlsSecret, annotations: { ...own[controller], ...annotations } });
}
