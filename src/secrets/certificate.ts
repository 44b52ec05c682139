import { X509Certificate, createPrivateKey, generateKeyPairSync, randomBytes, type KeyObject } from 'node:crypto';
import type { pki } from 'node-forge';
import { isAddress } from '../base/address';
import { InputError, type Problem } from '../base/errors/finding';
import { Secret, type Derivation, type Fields } from '../model/secret';

export const KEY_USAGES = ['digital_signature', 'key_encipherment', 'server_auth', 'client_auth'] as const;

export interface SelfSignedSpec {
  /** Host names and IP addresses. The first is also the common name. */
  readonly hosts: readonly string[];
  readonly organization: string;
  readonly validityHours: number;
  readonly rsaBits: number;
  readonly usages: readonly (typeof KEY_USAGES)[number][];
}

export interface KeyPair {
  readonly certificate: Secret;
  readonly key: Secret;
}

/** Says which construct a problem belongs to. */
type Blame = () => Pick<Problem, 'place' | 'subject'>;

const HOUR_MS = 3_600_000;
const WARNING_MS = 30 * 24 * HOUR_MS;
/** A client whose clock is a little behind must still accept a new certificate. */
const BACKDATE_MS = 300_000;
const MAX_COMMON_NAME = 64;

/**
 * Made once, and again only when `spec` changes or the secret is rotated. A public certificate can be read without a
 * key.
 */
export function selfSignedPair(name: string, spec: SelfSignedSpec, isPublic = false): KeyPair {
  const publicFields = isPublic ? ['certificate'] : undefined;
  const recipe = { kind: 'certificate', name, inputs: spec, make: () => issue(spec), publicFields } as const;
  const [certificate, key] = ['certificate', 'key'].map((field) => Secret.of({ kind: 'made', recipe, field }));
  return { certificate, key };
}

/** The user's own pair, checked when it is revealed. */
export function checkedPair(pair: KeyPair, hosts: readonly string[], blame: Blame): KeyPair {
  const refuse = (message: string, fix: string): never => {
    throw new InputError({ ...blame(), message, fix });
  };
  const compute: Derivation['compute'] = ([pem, keyPem], warn) => {
    const leaf =
      attempt(() => new X509Certificate(pem)) ??
      refuse('tls.certificate is not a PEM certificate', 'give the text that starts with BEGIN CERTIFICATE');
    const key =
      attempt((): KeyObject => createPrivateKey({ key: keyPem, passphrase: '' })) ??
      refuse('tls.key is not a PEM private key, or has a passphrase', 'give an unencrypted RSA or ECDSA key');
    if (!leaf.checkPrivateKey(key))
      refuse(
        'tls.key does not belong to tls.certificate',
        "give the matching key, and put the host's own certificate first in a chain",
      );

    // An imported certificate is in use already; refusing it would block the move that leads to replacing it.
    const complain =
      pair.certificate.origin?.kind === 'stored'
        ? (message: string, fix: string) => warn({ ...blame(), message, fix })
        : refuse;
    const uncovered = hosts.find(
      (host) =>
        !(isAddress(host) ? leaf.checkIP(host) : leaf.checkHost(host, { subject: 'never', partialWildcards: false })),
    );
    if (uncovered)
      complain(
        `tls.certificate does not cover ${uncovered}: its alternative names are ${leaf.subjectAltName ?? 'none'}`,
        'get one for this host, or leave out `tls` for a self-signed one',
      );
    if (Date.parse(leaf.validTo) < Date.now() && complain === refuse)
      refuse(`${expiryOf([leaf.validFrom, leaf.validTo])}`, 'renew it');
    return pem;
  };
  // What a store holds cannot be checked here.
  if ([pair.certificate, pair.key].some(({ origin }) => origin?.kind === 'external')) return pair;
  return {
    certificate: Secret.derived([pair.certificate, pair.key], { label: 'certificate', compute }),
    key: pair.key,
  };
}

/** Just the certificates in PEM text, whatever else it holds. */
export function certificatesIn(text: string): string[] {
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[\s\w+/=]+-----END CERTIFICATE-----/g) ?? [];
  return blocks.flatMap((block) => attempt(() => new X509Certificate(block).toString()) ?? []);
}

/** The start and end of the first certificate in PEM text, if there is one. */
export function validityOf(pem: string): [start: string, end: string] | undefined {
  const certificate = attempt(() => new X509Certificate(pem));
  return certificate && [new Date(certificate.validFrom).toISOString(), new Date(certificate.validTo).toISOString()];
}

/** What to say of a certificate that is near its end or past it. */
export function expiryOf(validity: readonly [start: string, end: string]): string | undefined {
  const [start, end] = validity.map(Date.parse);
  const left = end - Date.now();
  if (left > Math.min(WARNING_MS, (end - start) / 3)) return undefined;
  return `the TLS certificate ${left < 0 ? 'expired' : 'expires'} on ${new Date(end).toISOString().slice(0, 10)}`;
}

function attempt<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

function issue({ hosts, organization, validityHours, rsaBits, usages }: SelfSignedSpec): Fields {
  const forge = require('node-forge') as typeof import('node-forge');
  const key = generateKeyPairSync('rsa', { modulusLength: rsaBits }).privateKey.export({
    type: 'pkcs8',
    format: 'pem',
  }) as string;
  const privateKey = forge.pki.privateKeyFromPem(key);
  const certificate = forge.pki.createCertificate();
  certificate.publicKey = forge.pki.setRsaPublicKey(privateKey.n, privateKey.e);
  // Go refuses a serial whose first bit is set.
  certificate.serialNumber = `4${randomBytes(16).toString('hex').slice(1)}`;
  certificate.validity.notBefore = new Date(Date.now() - BACKDATE_MS);
  certificate.validity.notAfter = new Date(certificate.validity.notBefore.getTime() + validityHours * HOUR_MS);

  // forge would label any text a PrintableString, which Go then refuses.
  const field = (name: string, value: string): pki.CertificateField => ({
    name,
    value,
    valueTagClass: forge.asn1.Type.UTF8 as number,
  });
  const subject = [
    ...(hosts[0].length <= MAX_COMMON_NAME ? [field('commonName', hosts[0])] : []),
    field('organizationName', organization),
  ];
  certificate.setSubject(subject);
  certificate.setIssuer(subject);
  const [digitalSignature, keyEncipherment, serverAuth, clientAuth] = KEY_USAGES.map((usage) => usages.includes(usage));
  certificate.setExtensions([
    { name: 'basicConstraints', critical: true, cA: false },
    ...(digitalSignature || keyEncipherment
      ? [{ name: 'keyUsage', critical: true, digitalSignature, keyEncipherment }]
      : []),
    { name: 'extKeyUsage', serverAuth, clientAuth },
    {
      name: 'subjectAltName',
      altNames: hosts.map((host) => (isAddress(host) ? { type: 7, ip: host } : { type: 2, value: host })),
    },
    { name: 'subjectKeyIdentifier' },
  ]);
  certificate.sign(privateKey, forge.md.sha256.create());
  return { certificate: forge.pki.certificateToPem(certificate).replaceAll('\r\n', '\n'), key };
}
