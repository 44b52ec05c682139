import { generateKeyPairSync } from 'node:crypto';
import { md, pki } from 'node-forge';

/** A client's certificate that is its own authority, with its key, as options for a TLS connection. */
export function selfSignedClient() {
  const { privateKey, publicKey } = generateKeyPairSync('rsa', {
    modulusLength: 2048,
    publicKeyEncoding: { type: 'spki', format: 'pem' },
    privateKeyEncoding: { type: 'pkcs1', format: 'pem' },
  });
  const certificate = pki.createCertificate();
  const name = [{ name: 'commonName', value: 'client' }];
  Object.assign(certificate, { publicKey: pki.publicKeyFromPem(publicKey), serialNumber: '01' });
  certificate.validity.notAfter = new Date(Date.now() + 3_600_000);
  certificate.setSubject(name);
  certificate.setIssuer(name);
  certificate.sign(pki.privateKeyFromPem(privateKey), md.sha256.create());
  return { cert: pki.certificateToPem(certificate), key: privateKey };
}
