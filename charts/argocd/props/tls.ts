import { isIP } from 'node:net';
import { DNS_NAME, KEY_USAGES, byShape, objectName, props, secretValue, text } from 'argosmith/kit';
import * as v from 'valibot';
import { issuerRef, positive } from '../../shared/props';

const host = v.pipe(
  v.string(),
  v.check(
    (name) => DNS_NAME.test(name.replace(/^\*\./, '')) || isIP(name) > 0,
    'use a lower-case host name or an IP address',
  ),
);
const fileOrSecret = v.union([text, secretValue], 'use the path of a PEM file, or a SecretValue');

const termination = {
  /**
   * Where TLS ends. At `ingress`, the server speaks plain HTTP inside the cluster; at `server`, TLS reaches it.
   * @default 'server' with nginx or without an ingress, and otherwise 'ingress'
   */
  termination: v.optional(v.picklist(['ingress', 'server'])),
};

const secretName = {
  /**
   * The name of the TLS Secret.
   * @default 'argocd-tls', or 'argocd-server-tls' when TLS ends at the server, which reads no other name
   */
  secretName: v.optional(objectName),
};

export const selfSignedTls = props({
  /**
   * More host names and IP addresses for the certificate.
   * @default none
   */
  altNames: v.optional(v.array(host), []),
  /**
   * The organization in the certificate's subject.
   * @default 'Argo CD'
   */
  organization: v.optional(v.pipe(text, v.maxLength(64, 'use at most 64 characters')), 'Argo CD'),
  /**
   * How long the certificate lasts. Apple's systems refuse more than 19800, which is 825 days.
   * @default 8760, one year
   */
  validityHours: v.optional(v.pipe(positive, v.maxValue(876_000, 'use at most 876000, a hundred years')), 8760),
  /**
   * The size of the key.
   * @default 2048
   */
  rsaBits: v.optional(v.picklist([2048, 3072, 4096]), 2048),
  /**
   * What the key may be used for.
   * @default ['digital_signature', 'key_encipherment', 'server_auth']
   */
  usages: v.optional(v.pipe(v.array(v.picklist(KEY_USAGES)), v.includes('server_auth', "include 'server_auth'")), [
    'digital_signature',
    'key_encipherment',
    'server_auth',
  ]),
  ...secretName,
  ...termination,
});

const ownTls = props({
  /** The certificate or chain in PEM: a path or a SecretValue. */
  certificate: fileOrSecret,
  /** Its RSA or ECDSA key in PEM: a path or a SecretValue. */
  key: fileOrSecret,
  ...secretName,
  ...termination,
});

const existingTls = props({
  /** A TLS Secret that something else puts into Argo CD's namespace. */
  existingSecret: objectName,
  ...termination,
});

const certManagerTls = props({
  /** The cert-manager issuer of a Certificate that is made for Argo CD. */
  issuerRef,
  ...secretName,
  ...termination,
});

export const tls = byShape(
  [
    [v.literal(false), false],
    [ownTls, 'certificate', 'key'],
    [existingTls, 'existingSecret'],
    [certManagerTls, 'issuerRef'],
  ],
  selfSignedTls,
);
