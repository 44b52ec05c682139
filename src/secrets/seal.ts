// The format of Sealed Secrets, for its default scope: a value opens only under the same namespace and name.

import { constants, createCipheriv, publicEncrypt, randomBytes } from 'node:crypto';
import type { KubeObject } from '../model/object';
import { MANAGED, PATCHED, SEALED_SECRET, UNOWNED } from '../model/sealing';
import { isArgoCdSecret } from './content';
import { defined, splitMetadata } from './wrapper';

/** The length of an RSA block, that block with a new AES key, and the value under this key. */
export function seal(value: Buffer, { metadata }: KubeObject, certificate: string): string {
  const key = randomBytes(32);
  const oaepLabel = Buffer.from(`${metadata.namespace}/${metadata.name}`);
  const padding = constants.RSA_PKCS1_OAEP_PADDING;
  const block = publicEncrypt({ key: certificate, padding, oaepHash: 'sha256', oaepLabel }, key);
  const length = Buffer.alloc(2);
  length.writeUInt16BE(block.length);
  // The key serves once, so its nonce can be zero.
  const cipher = createCipheriv('aes-256-gcm', key, Buffer.alloc(12));
  return Buffer.concat([length, block, cipher.update(value), cipher.final(), cipher.getAuthTag()]).toString('base64');
}

/** Argo CD keeps keys of its own in argocd-secret, which the controller must leave alone. */
export function sealedSecretOf(secret: KubeObject, sealed: ReadonlyMap<string, string>): KubeObject {
  const { wrapper, template, isPruned } = splitMetadata(secret);
  const annotations = {
    ...template.annotations,
    [MANAGED]: 'true',
    [PATCHED]: isArgoCdSecret(secret) ? 'true' : template.annotations?.[PATCHED],
    [UNOWNED]: isPruned ? undefined : 'true',
  };
  return defined({
    ...SEALED_SECRET,
    metadata: wrapper,
    spec: {
      encryptedData: Object.fromEntries(sealed),
      template: { metadata: { ...template, annotations }, type: secret.type, immutable: secret.immutable },
    },
  });
}
