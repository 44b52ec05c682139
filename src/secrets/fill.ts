// Puts the values of secrets in place of their tokens, inside Secrets and nowhere else.

import { formatPath, isRecord, mapLeaves, setKey, type Data, type FieldPath } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { toJsonText } from '../base/json';
import { holdsSecrets, type PlannedFile } from '../model/files';
import { errorIn, type KubeObject, type Resource } from '../model/object';
import { inJsonParts } from '../model/parts';
import { Secret } from '../model/secret';
import { TOKENS, hasToken, hasTokenTrace } from '../model/tokens';
import type { Vault } from './vault';

/** A Secret's content by key, one character for each byte. */
function contentOf({ data, stringData }: KubeObject): Map<string, string> {
  const entries = (field: unknown): [string, string][] =>
    Object.entries(isRecord(field) ? field : {}).map(([key, value]) => [key, String(value ?? '')]);
  return new Map([
    ...entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString('latin1')] as const),
    ...entries(stringData).map(([key, value]) => [key, Buffer.from(value).toString('latin1')] as const),
  ]);
}

function secretOf(id: string): Secret {
  return Secret.ofToken(Number(id)) as Secret;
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

const tracesIn = inJsonParts(hasTokenTrace);

/** Tokens outside the content of a Secret that stays private, and tokens that were mangled inside one. */
export function misplacedTokens(file: PlannedFile): Finding[] {
  return file.resources.flatMap((resource) => {
    const { object } = resource;
    const exposed = holdsSecrets(file) ? { ...object, data: undefined, stringData: undefined } : object;
    const paths: FieldPath[] = [];
    if (tracesIn(exposed).includes(true))
      mapLeaves(exposed, (leaf, path) => hasTokenTrace(`${leaf} ${path.at(-1)}`) && paths.push(path));
    const fix =
      'put it into a Secret that is not committed in the clear, and refer to that, with secretKeyRef for example';
    const mangled = holdsSecrets(file)
      ? [...contentOf(object)].filter(([, bytes]) => hasTokenTrace(bytes.replace(TOKENS, '')))
      : [];
    return [
      ...paths.map((path) =>
        errorIn(
          resource,
          `${formatPath(path)} holds a SecretValue, which may only end up in a Secret's data`,
          fix,
          path,
        ),
      ),
      ...mangled.map(([key]) =>
        errorIn(
          resource,
          `key ${key} holds a SecretValue that was encoded or changed`,
          'use the SecretValue as it is, or supply the finished value',
        ),
      ),
    ];
  });
}

/** Tells the vault where each secret lands, since that names a generated one. */
export function noteSites(secret: KubeObject, vault: Vault): void {
  for (const [key, bytes] of contentOf(secret)) {
    const ids = new Set(Array.from(bytes.matchAll(TOKENS), ([, id]) => id));
    const unnamed = [...ids].map(secretOf).filter(({ origin }) => origin?.kind === 'generated' && !origin.name);
    unnamed.forEach((value, index) =>
      vault.addSite(
        value,
        `${secret.metadata.namespace}/${secret.metadata.name}/${key}${index ? `#${index + 1}` : ''}`,
      ),
    );
  }
}

/**
 * The Secret with its values, under `data`, because kubectl cannot remove a key that it set through `stringData`.
 * The admin password uses just that: Argo CD replaces a missing one only when it starts, so removing it would lock admin out.
 * `data` stays even when empty, since without it kubectl would wipe the keys that a controller wrote.
 */
export function fillSecret(secret: KubeObject, vault: Vault): KubeObject {
  const [data, stringData]: Data[] = [{}, {}];
  for (const [key, bytes] of contentOf(secret)) {
    const filled = bytes.replace(TOKENS, (_token, id: string) =>
      Buffer.from(vault.reveal(secretOf(id))).toString('latin1'),
    );
    const isLasting = secret.metadata.name === 'argocd-secret' && key.startsWith('admin.password');
    setKey(isLasting ? stringData : data, key, Buffer.from(filled, 'latin1').toString(isLasting ? 'utf8' : 'base64'));
  }
  return { ...secret, data, stringData: Object.keys(stringData).length > 0 ? stringData : undefined };
}
