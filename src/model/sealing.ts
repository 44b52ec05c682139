// Names that the Sealed Secrets controller goes by.

const PREFIX = 'sealedsecrets.bitnami.com';

export const SEALED_SECRET = { apiVersion: 'bitnami.com/v1alpha1', kind: 'SealedSecret' } as const;
/** With the value `active`, it marks a TLS Secret as a key of the controller. */
export const SEALING_KEY_LABEL = `${PREFIX}/sealed-secrets-key`;
/** On a Secret that exists already, it lets the controller write to it. */
export const MANAGED = `${PREFIX}/managed`;
/** The controller then leaves the other keys of the Secret alone. */
export const PATCHED = `${PREFIX}/patch`;
/** Without it, the Secret is deleted with its SealedSecret. */
export const UNOWNED = `${PREFIX}/skip-set-owner-references`;
