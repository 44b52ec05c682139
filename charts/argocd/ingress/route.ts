import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import type { Exposure } from '../exposure';

/** What every kind of ingress needs to know. */
export interface Route extends Exposure {
  readonly name: string;
  readonly namespace: string;
  readonly hostname: string;
  readonly service: string;
  readonly port: number;
  /** The Service's other port, which is marked as HTTP/2 where a Gateway needs that. */
  readonly grpcPort: number;
}

interface IngressOptions {
  readonly name: string;
  readonly className: string;
  readonly annotations: Record<string, string | undefined>;
  readonly tlsSecret?: string;
  readonly paths?: readonly { readonly path: string; readonly pathType: string }[];
}

export function addIngress(
  scope: Construct,
  route: Route,
  { name, className, annotations, tlsSecret, paths }: IngressOptions,
): void {
  const backend = { service: { name: route.service, port: { number: route.port } } };
  const set = Object.entries(annotations).filter((entry): entry is [string, string] => entry[1] !== undefined);
  new ApiObject(scope, `ingress-${name}`, {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'Ingress',
    metadata: { name, annotations: Object.fromEntries(set) },
    spec: {
      ingressClassName: className,
      rules: [
        {
          host: route.hostname,
          http: {
            paths: (paths ?? [{ path: route.subPath || '/', pathType: 'Prefix' }]).map((path) => ({
              ...path,
              backend,
            })),
          },
        },
      ],
      tls: tlsSecret && [{ hosts: [route.hostname], secretName: tlsSecret }],
    },
  });
}
