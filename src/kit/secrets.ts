export { SecretValue } from '../constructs/secret-value';
export { ENCRYPTED_SUFFIX } from '../model/paths';
export { SEALING_KEY_LABEL } from '../model/sealing';
export { hasToken } from '../model/tokens';
export { generateAgeKey } from '../secrets/age';
export { KEY_USAGES, certificatesIn, checkedPair, selfSignedPair } from '../secrets/certificate';
