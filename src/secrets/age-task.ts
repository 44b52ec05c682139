import { text as textOf } from 'node:stream/consumers';
import { Decrypter, Encrypter, armor, generateX25519Identity, identityToRecipient } from 'age-encryption';
import { InputError } from '../base/errors/finding';

type Keys = readonly string[];

export type AgeRequest =
  | { readonly action: 'encrypt'; readonly text: string; readonly recipients: Keys; readonly identities: Keys }
  | { readonly action: 'decrypt'; readonly text: string; readonly identities: Keys }
  | { readonly action: 'generate' }
  | { readonly action: 'recipients'; readonly identities: Keys };

/** The library behind `age.ts`, which says what each answer holds. */
export async function ageTask(request: AgeRequest): Promise<string[]> {
  switch (request.action) {
    case 'encrypt': {
      const encrypted = await encrypt(request.text, request.recipients);
      return (await decrypt(encrypted, request.identities)).map(() => encrypted);
    }
    case 'decrypt':
      return decrypt(request.text, request.identities);
    case 'recipients':
      return Promise.all(checked(request.identities).map(identityToRecipient));
    case 'generate': {
      const identity = await generateX25519Identity();
      return [identity, await identityToRecipient(identity)];
    }
  }
}

async function encrypt(text: string, recipients: readonly string[]): Promise<string> {
  const encrypter = new Encrypter();
  for (const recipient of recipients) encrypter.addRecipient(recipient);
  return armor.encode(await encrypter.encrypt(text));
}

async function decrypt(text: string, identities: readonly string[]): Promise<string[]> {
  const decrypter = new Decrypter();
  for (const identity of checked(identities)) decrypter.addIdentity(identity);
  try {
    // Asked for text, the library would load Node's whole HTTP client in order to read its own stream.
    return [await textOf(await decrypter.decrypt(new Blob([armor.decode(text)]).stream()))];
  } catch (error) {
    if (/no identity matched/.test((error as Error).message)) return [];
    throw error;
  }
}

/** The library's message for a damaged key quotes the key. */
function checked(identities: readonly string[]): readonly string[] {
  try {
    for (const identity of identities) new Decrypter().addIdentity(identity);
    return identities;
  } catch {
    throw new InputError({ message: 'an age key in SOPS_AGE_KEY or in the key file is damaged', fix: 'copy it again' });
  }
}
