// helm never sees a secret, nor its token, which is not stable between runs. It gets a placeholder made from the
// value's path.

import { formatPath, isRecord, mapLeaves, setKey, type Data } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { sha256 } from '../../base/hash';
import { toJsonText } from '../../base/json';
import { isSecret, type KubeObject } from '../../model/object';
import type { ReleaseRequest } from '../../model/release';
import { Secret } from '../../model/secret';
import { TOKENS } from '../../model/tokens';
import type { Alphabet, Job, Outcome, Placeholder } from './job';

export interface Masked extends Pick<Job, 'values' | 'ownValues' | 'placeholders'> {
  /** Puts the secrets' tokens in place of their placeholders. */
  unmask(objects: readonly KubeObject[], alphabets: Outcome['alphabets']): readonly KubeObject[];
}

const ALPHABETS: Readonly<Record<Alphabet, { readonly pattern: RegExp; readonly symbols: string }>> = {
  word: { pattern: /^[\w.-]*$/, symbols: '_ . -' },
  url: { pattern: /^[\w.+/=@:-]*$/, symbols: '_ . - + / = @ :' },
};

export function mask(release: ReleaseRequest): Masked {
  const secrets = new Map<Placeholder, Secret>();
  const masked = (values: Data, layer: string): Data =>
    mapLeaves(values, (leaf, path) => {
      const given = leaf instanceof Secret ? leaf.token : leaf;
      if (typeof given !== 'string') return leaf;
      let count = 0;
      return given.replace(TOKENS, (token, id: string) => {
        const secret = Secret.ofToken(token, id);
        // Of both cases, so that a change of case shows.
        const text = `Argosmith${sha256(toJsonText([layer, path, count++])).slice(0, 17)}Secret`;
        secrets.set({ text, path, isPlain: secret.origin?.kind === 'generated' }, secret);
        return text;
      });
    }) as Data;

  const [values, ownValues] = [masked(release.user.values, 'user'), masked(release.ownValues ?? {}, 'own')];
  const unmask: Masked['unmask'] = (objects, alphabets) => {
    const tokens = new Map(
      [...secrets].map(([{ text, path }, secret]) => [
        text,
        (alphabets[text] ? limited(secret, alphabets[text], path, release) : secret).token,
      ]),
    );
    return tokens.size > 0 ? objects.map((object) => swapInObject(object, tokens)) : objects;
  };
  return { values, ownValues, placeholders: [...secrets.keys()], unmask };
}

export function swapInValues(values: unknown, swaps: ReadonlyMap<string, string>): unknown {
  return mapLeaves(values, (leaf) => (typeof leaf === 'string' ? swap(leaf, swaps) : leaf));
}

/** Swaps in every text, and inside the base64 of a Secret's `data`. An object that holds none of them is not copied. */
export function swapInObject(object: KubeObject, swaps: ReadonlyMap<string, string>): KubeObject {
  const text = toJsonText(object);
  if (!isSecret(object) && ![...swaps.keys()].some((from) => text.includes(toJsonText(from).slice(1, -1))))
    return object;
  const copy = swapInValues(object, swaps) as KubeObject;
  const { data } = copy;
  for (const [key, encoded] of Object.entries(isSecret(object) && isRecord(data) ? data : {})) {
    const bytes = Buffer.from(String(encoded), 'base64').toString('latin1');
    if (swap(bytes, swaps) !== bytes)
      setKey(data as Data, key, Buffer.from(swap(bytes, swaps), 'latin1').toString('base64'));
  }
  return copy;
}

function swap(text: string, swaps: ReadonlyMap<string, string>): string {
  return [...swaps].reduce((result, [from, to]) => result.replaceAll(from, () => to), text);
}

/** Only once the secret is revealed is it known whether the chart would have changed it. */
function limited(
  secret: Secret,
  alphabet: Alphabet,
  path: Placeholder['path'],
  { subject, user }: ReleaseRequest,
): Secret {
  const { pattern, symbols } = ALPHABETS[alphabet];
  const message = `the secret of ${formatPath(['values', ...path])} holds a character that the chart would quote, escape or indent`;
  const fix = `use a secret of letters, digits and ${symbols}, or make the Secret yourself and name it in the chart's values`;
  const [matching, failure] = [pattern.source, message].map((text) => JSON.stringify(text));
  return Secret.derived([secret], {
    label: 'checked',
    compute: ([value]) => {
      if (pattern.test(value)) return value;
      throw new InputError({ subject, place: user.locate(path), message, fix });
    },
    template: ([value]) => `(or (and (regexMatch ${matching} ${value}) ${value}) (fail ${failure}))`,
  });
}
