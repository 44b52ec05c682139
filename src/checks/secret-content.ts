import { hasTokenTrace } from '../model/tokens';
import type { Field } from './field';

/** The keys of a ConfigMap or Secret. */
export function keysOf(root: Field): string[] {
  return ['data', 'stringData', 'binaryData'].flatMap((name) => root.entry(name).keys);
}

/** The field that holds one key of a Secret. */
export function secretField(secret: Field, key: string): Field {
  const plain = secret.get('stringData').entry(key);
  return plain.value === undefined ? secret.get('data').entry(key) : plain;
}

/** The text under one key of a Secret; undefined where it is encrypted or holds a SecretValue. */
export function secretText(secret: Field, key: string): string | undefined {
  const field = secretField(secret, key);
  const text = field.parent?.key === 'data' ? Buffer.from(field.text, 'base64').toString() : field.text;
  return secret.resource.sealed || hasTokenTrace(text) ? undefined : text;
}
