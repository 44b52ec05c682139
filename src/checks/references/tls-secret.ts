import { X509Certificate } from 'node:crypto';
import { describe } from '../../model/object';
import { show, type Field } from '../field';
import type { Report, Rule } from '../rule';
import { keysOf, secretText } from '../secret-content';
import { resolve } from './resolve';
import { TRAEFIK_ROUTES } from './route-backend';

/** An Ingress, route or Gateway names a Secret that holds a certificate for its hosts. */
export const tlsSecret: Rule = {
  name: 'tls-secret',
  check(inventory, report) {
    const follow = (from: Field, hosts: readonly Field[], namespace?: string): void => {
      const secrets = resolve(inventory, report, { from, groupKind: 'Secret', namespace });
      if (secrets.length === 1) checkContent(secrets[0], from, hosts, report);
    };
    for (const tls of inventory.all('Ingress.networking.k8s.io').flatMap((ingress) => ingress.select('spec.tls[]')))
      follow(tls.get('secretName'), tls.select('hosts[]'));
    for (const route of inventory.all(...TRAEFIK_ROUTES)) follow(route.get('spec.tls.secretName'), []);
    for (const listener of inventory
      .all('Gateway.gateway.networking.k8s.io')
      .flatMap((gateway) => gateway.select('spec.listeners[]'))) {
      const references = listener
        .select('tls.certificateRefs[]')
        .filter((reference) => (reference.get('kind').text || 'Secret') === 'Secret');
      for (const reference of references)
        follow(
          reference.get('name'),
          references.length === 1 ? listener.select('hostname') : [],
          reference.get('namespace').text || undefined,
        );
    }
  },
};

function checkContent(secret: Field, from: Field, hosts: readonly Field[], report: Report): void {
  const [name, keys] = [describe(secret.resource.object), keysOf(secret)];
  // A controller fills a Secret that starts out empty.
  const lacking = keys.length > 0 && ['tls.crt', 'tls.key'].find((key) => !keys.includes(key));
  if (lacking)
    return report(from, `names ${name}, which has no key ${lacking}`, 'give the Secret the keys tls.crt and tls.key');
  const certificate = parseCertificate(secretText(secret, 'tls.crt'));
  if (!certificate) return;
  if (!certificate.subjectAltName)
    return report(
      from,
      `names ${name}, whose certificate has no subject alternative name, so Go programs and browsers refuse it`,
      'issue it again with the host as a DNS name',
    );
  for (const host of hosts) {
    if (
      host.text.includes('*') ||
      !host.text ||
      certificate.checkHost(host.text.replaceAll('\0', ''), { subject: 'never' })
    )
      continue;
    report(
      host,
      `is ${show(host)}, which the certificate in ${name} does not cover`,
      'issue it again with this host, or name another Secret',
    );
  }
}

function parseCertificate(pem: string | undefined): X509Certificate | undefined {
  try {
    return pem ? new X509Certificate(pem) : undefined;
  } catch {
    return undefined;
  }
}
