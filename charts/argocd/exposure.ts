// The one place that decides how Argo CD is reached. Values, certificate and ingress all follow from it.

import { isAddress, getPath, badProps, type ArgoCdInstall, type Data } from 'argosmith/kit';
import type { Checked } from './props';

/** The server reads its certificate from this Secret by itself. */
const SERVER_TLS_SECRET = 'argocd-server-tls';

export interface Exposure {
  /** Where TLS ends, or `none` for plain HTTP. Undefined when the props leave that to `values`. */
  readonly termination?: 'ingress' | 'server' | 'none';
  readonly url?: string;
  /** Empty, or a path without a trailing slash. */
  readonly subPath: string;
  /** What the certificate must cover. */
  readonly hosts: readonly string[];
  /** Undefined when the certificate is not Argo CD's concern. */
  readonly tlsSecret?: string;
}

export function exposureOf(props: Checked, values: Data, subject: string): Exposure {
  const { hostname, ingress, tls, subPath = '' } = props;
  const needsHost = ingress ? 'ingress' : tls ? 'tls' : undefined;
  if (hostname === undefined && needsHost)
    badProps(subject, `${needsHost} needs a hostname`, "set hostname, such as 'argocd.example.com'");
  if (ingress && isAddress(hostname ?? ''))
    badProps(
      subject,
      'an ingress cannot route by IP address',
      'use a host name, and put the address into tls.altNames',
    );

  const termination = terminationOf(props, values, subject);
  const gateway = ingress?.controller === 'gateway' ? ingress : undefined;
  if (gateway && Boolean(gateway.className) === Boolean(gateway.parentRef)) {
    badProps(
      subject,
      'a gateway ingress needs exactly one of className and parentRef',
      'give className for a Gateway of its own, or parentRef for an existing one',
    );
  }
  if (gateway?.parentRef && (gateway.httpPort ?? gateway.httpsPort))
    badProps(subject, 'httpPort and httpsPort have no effect, as an existing Gateway has its own', 'remove them');
  if (gateway?.parentRef && tls)
    badProps(subject, 'tls has no effect, as an existing Gateway brings its own certificate', 'remove tls');
  if (gateway?.parentRef && !gateway.parentRef.sectionName && tls !== false) {
    badProps(
      subject,
      'without a sectionName, the route would also attach to plain HTTP listeners',
      "set ingress.parentRef.sectionName to the Gateway's HTTPS listener",
    );
  }
  const grpcHostname = gateway && (gateway.grpcHostname ?? `grpc.${hostname}`);
  if (grpcHostname && grpcHostname === hostname)
    badProps(
      subject,
      'an HTTPRoute and a GRPCRoute cannot share a host',
      'give ingress.grpcHostname another name, or false',
    );

  const hasCertificate = (termination === 'ingress' || termination === 'server') && !gateway?.parentRef;
  const named = tls ? ('existingSecret' in tls ? tls.existingSecret : tls.secretName) : undefined;
  if (termination === 'server' && named && named !== SERVER_TLS_SECRET) {
    badProps(
      subject,
      `TLS ends at the server, which reads only the Secret ${SERVER_TLS_SECRET}`,
      `use that name${ingress ? ", or set tls.termination to 'ingress'" : ''}`,
    );
  }
  return {
    termination,
    subPath,
    url: hostname && `${termination === 'none' ? 'http' : 'https'}://${hostname}${subPath}`,
    hosts: [hostname, grpcHostname].filter((host) => typeof host === 'string'),
    tlsSecret: hasCertificate ? (named ?? (termination === 'server' ? SERVER_TLS_SECRET : 'argocd-tls')) : undefined,
  };
}

function terminationOf(
  { hostname, ingress, tls, subPath }: Checked,
  values: Data,
  subject: string,
): Exposure['termination'] {
  if (tls === false) return 'none';
  if (!ingress) {
    if (tls?.termination === 'ingress')
      badProps(subject, 'TLS cannot end at an ingress that is not there', 'set ingress, or remove tls.termination');
    const isLeftToValues =
      insecureInValues(values) ||
      ['ingress', 'certificate', 'certificateSecret'].some((key) => getPath(values, ['server', key, 'enabled']));
    return tls || (hostname && !isLeftToValues) ? 'server' : undefined;
  }
  const termination = tls?.termination ?? (ingress.controller === 'nginx' ? 'server' : 'ingress');
  if (termination === 'server' && (ingress.controller === 'traefik' || ingress.controller === 'gateway')) {
    badProps(subject, `with ${ingress.controller}, TLS ends at the ingress`, 'remove tls.termination');
  }
  if (termination === 'server' && ingress.controller === 'cilium' && subPath) {
    badProps(subject, 'Cilium passes TLS through only for a whole host', 'remove subPath or tls.termination');
  }
  return termination;
}

/**
 * The value of a flag in `server.extraArgs`, which wins over the same setting in `configs.params`. A bare flag is
 * 'true'.
 */
export function serverFlag(values: Data, name: string): string | undefined {
  const given = getPath(values, ['server', 'extraArgs']);
  const args = Array.isArray(given) ? given.map(String) : [];
  const index = args.findLastIndex((arg) => arg === `--${name}` || arg.startsWith(`--${name}=`));
  if (index < 0) return undefined;
  if (args[index].includes('=')) return args[index].slice(name.length + 3);
  return name === 'insecure' ? 'true' : args[index + 1];
}

function insecureInValues(values: Data): boolean {
  return String(serverFlag(values, 'insecure') ?? getPath(values, ['configs', 'params', 'server.insecure'])) === 'true';
}

/** Under Traefik a Middleware strips the sub-path, so the server needs it only for its links. */
export function pathParams({ ingress }: Checked, { subPath }: Exposure): { basehref?: string; rootpath?: string } {
  if (!subPath) return {};
  return ingress?.controller === 'traefik' ? { basehref: subPath } : { basehref: subPath, rootpath: subPath };
}

export function lifetimeOf({ tls }: Checked, { tlsSecret }: Exposure): ArgoCdInstall['certificate'] {
  return tlsSecret && tls && 'validityHours' in tls
    ? { secret: tlsSecret, validityHours: tls.validityHours }
    : undefined;
}
