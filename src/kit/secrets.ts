export { SecretValue } from '../constructs/secret-value';
export { ENCRYPTED_SUFFIX } from '../model/paths';
export type { Fields, SecretContext } from '../model/secret';
export { hasToken } from '../model/tokens';
export { generateAgeKey } from '../secrets/age';
export { KEY_USAGES, certificatesIn, checkedPair, selfSignedPair } from '../secrets/certificate';
