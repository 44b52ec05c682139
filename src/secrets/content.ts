// The content of a Secret, and the tokens in it.

import { isRecord, mapLeaves, setKey, type Data } from '../base/data';
import { toJsonText } from '../base/json';
import type { KubeObject, Resource } from '../model/object';
import { Secret } from '../model/secret';
import { TOKENS, hasToken } from '../model/tokens';

const CREDENTIAL_KEY = /(?:password|passwd|token|secret|(?:api|private)[-_.]?key)$/i;

/** A Secret's content by key, one character for each byte. */
export function contentOf({ data, stringData }: KubeObject): Map<string, string> {
  const entries = (field: unknown): [string, string][] =>
    Object.entries(isRecord(field) ? field : {}).map(([key, value]) => [key, String(value ?? '')]);
  return new Map([
    ...entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString('latin1')] as const),
    ...entries(stringData).map(([key, value]) => [key, bytesOf(value)] as const),
  ]);
}

export function bytesOf(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function secretsIn(text: string): Secret[] {
  return Array.from(text.matchAll(TOKENS), ([token, id]) => Secret.ofToken(token, id));
}

export function replaceSecrets(text: string, replace: (secret: Secret) => string): string {
  return text.replace(TOKENS, (token, id: string) => replace(Secret.ofToken(token, id)));
}

/** Whether the text of a key is itself a secret, as one that main.ts took from `process.env` may be. */
export function isSecretText({ isPrivate }: Resource, key: string, text: string): boolean {
  return isPrivate === true || (CREDENTIAL_KEY.test(key) && text !== '' && !hasToken(text));
}

export function isArgoCdSecret({ metadata }: KubeObject): boolean {
  return metadata.name === 'argocd-secret';
}

/** A SecretValue given as `data` stands for its own bytes, so it is encoded like the rest of `data`. */
export function withEncodedTokens(resource: Resource): Resource {
  const { data } = resource.object;
  if (!isRecord(data) || !hasToken(toJsonText(data))) return resource;
  const encoded = mapLeaves(data, (value) =>
    typeof value === 'string' && hasToken(value) ? Buffer.from(value).toString('base64') : value,
  );
  return { ...resource, object: { ...resource.object, data: encoded } };
}

/**
 * The Secret with this content, under `data`, because kubectl cannot remove a key that it set through `stringData`.
 * The admin password uses just that: Argo CD replaces a missing one only when it starts, so removing it would lock
 * admin out. `data` stays even when empty, since without it kubectl would wipe the keys that a controller wrote.
 */
export function withContent(secret: KubeObject, content: ReadonlyMap<string, string>): KubeObject {
  const [data, stringData]: Data[] = [{}, {}];
  for (const [key, bytes] of content) {
    const isLasting = isArgoCdSecret(secret) && key.startsWith('admin.password');
    setKey(isLasting ? stringData : data, key, Buffer.from(bytes, 'latin1').toString(isLasting ? 'utf8' : 'base64'));
  }
  return { ...secret, data, stringData: Object.keys(stringData).length > 0 ? stringData : undefined };
}
