// Takes the secrets out of values and manifests, and leaves expressions that read them from the state.

import { isUtf8 } from 'node:buffer';
import { formatPath, getPath, isRecord, mapLeaves, type Data, type FieldPath } from '../../base/data';
import {
  hasHarmlessShape,
  hintOf,
  holdsCredential,
  holdsPrivateKey,
  isPublicKeyMaterial,
  isReference,
  looksRandom,
  type Hint,
} from '../../checks/leaks/recognize';
import { Marked, explainMarks, textOf, unmarked } from './marks';
import type { Stash } from './stash';
import { Unconvertible } from './unconvertible';

/** Keys of Argo CD's repository and cluster Secrets that say what the credentials are for. */
const DESCRIPTIVE_KEYS = new Set(['url', 'type', 'name', 'project', 'server', 'enableOCI', 'insecure']);

export interface ScrubContext {
  readonly stash: Stash;
  /** Tells the user of something to do about this data. */
  warn(message: string, fix: string): void;
}

export interface Scrubbed {
  readonly data: Data;
  /** Where secrets were found outside the content of a Secret. */
  readonly found: readonly FieldPath[];
}

/** The secrets get names in the state that start with `prefix`. */
export function scrub(given: Data, prefix: string, { stash, warn }: ScrubContext): Scrubbed {
  const root = withSecretsStored(given, stash, false) as Data;
  const recognized = new Set<string>();
  mapLeaves(root, (leaf, path) => {
    if (!isSecretAt(root, path, stash)) return;
    recognized.add(formatPath(path));
    explainMarks(leaf);
  });

  const found: FieldPath[] = [];
  let hasVagueMark = false;
  const data = mapLeaves(root, (leaf, path) => {
    hasVagueMark ||= isVague(leaf);
    // Terraform says that there is a secret in here. If none was recognized, it may be any text at all.
    const isUnexplained =
      isVague(leaf) && !leaf.mark.isExplained && !isPlainlyHarmless(textOf(leaf), hintAt(root, path));
    if (!isUnexplained && !recognized.has(formatPath(path))) return unmarked(leaf);
    found.push(path);
    return stash.keep(String(unmarked(leaf)), `${prefix}/${path.join('.')}`);
  }) as Data;
  if (hasVagueMark && root.kind !== 'Secret') {
    warn(
      'Terraform marks some of it as sensitive without saying which part, so the secrets were told by their names and looks',
      'read the rest of it in main.ts before you commit',
    );
  }
  return { data, found };
}

function isVague(leaf: unknown): leaf is Marked {
  return leaf instanceof Marked && !leaf.mark.isCertain;
}

function isExempt(text: string): boolean {
  return text.trim() === '' || isReference(text);
}

function isPlainlyHarmless(text: string, hint: Hint): boolean {
  return hint === 'harmless' || isExempt(text) || hasHarmlessShape(text) || isPublicKeyMaterial(text);
}

export function isSecretAt(root: Data, path: FieldPath, stash: Stash): boolean {
  const leaf = getPath(root, path);
  const value = unmarked(leaf);
  // An object's name is in the name of its file, and a SealedSecret is made to be committed.
  const isExposed = /^(apiVersion|kind|metadata\.name(space)?)$/.test(path.join('.')) || path.includes('encryptedData');
  if (!['string', 'number', 'bigint'].includes(typeof value) || value === '' || isExposed) return false;
  if (leaf instanceof Marked && leaf.mark.isCertain) return true;
  const hint = hintAt(root, path);
  if (typeof value !== 'string') return hint === 'secret' && String(value).length > 3;
  if (holdsCredential(value) || stash.isKnownIn(value) || (isVague(leaf) && stash.isKnown(value))) return true;
  // A certificate goes where its key goes. On its own it is public, and may well be bound for a ConfigMap.
  if (isPublicKeyMaterial(value))
    return Object.values(getPath(root, path.slice(0, -1)) as Data).some((sibling) => holdsPrivateKey(textOf(sibling)));
  const isSuspect = hint === 'maybe' || (isVague(leaf) && hint !== 'harmless');
  return !isExempt(value) && (hint === 'secret' || (isSuspect && looksRandom(value)));
}

/** The name of a value is its key, the `name` beside it as in `env`, or the flag before it as in `args`. */
function hintAt(root: Data, path: FieldPath): Hint {
  const keys = path.filter((step) => typeof step === 'string');
  const [last, parent] = [path.at(-1), path.slice(0, -1)];
  const flag =
    typeof last === 'number' &&
    !textOf(getPath(root, path)).startsWith('-') &&
    /^--?[\w.-]+$/.exec(textOf(getPath(root, [...parent, last - 1])))?.[0];
  const name = flag || (last === 'value' && textOf(getPath(root, [...parent, 'name']))) || (keys.at(-1) ?? '');
  const hint = hintOf(name);
  const isUnderSecret =
    keys.slice(0, -1).some((key) => /^secrets?$/.test(key)) &&
    !keys.some((key) => /^(labels|annotations|items)$/.test(key));
  return isUnderSecret && hint !== 'harmless' && name !== 'key' ? 'secret' : hint;
}

/** Stores the content of each Secret in the data. Inside Helm values, a Secret may be a template. */
function withSecretsStored(value: unknown, stash: Stash, isNested: boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => withSecretsStored(item, stash, true));
  if (!isRecord(value)) return value;
  if (textOf(value.kind) !== 'Secret' || textOf(value.apiVersion) !== 'v1' || !isRecord(value.metadata)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, withSecretsStored(item, stash, true)]));
  }
  explainMarks([value.data, value.stringData]);
  const { namespace, name, labels } = value.metadata;
  const isArgoCds = getPath(labels, ['argocd.argoproj.io/secret-type']) !== undefined;
  const stored = Object.entries(contentOf(value, isNested)).map(([key, text]) => {
    const isDescriptive =
      (isArgoCds && DESCRIPTIVE_KEYS.has(key)) || (hintOf(key) === 'harmless' && stash.isPublic(text));
    const isPlain = text === '' || (isDescriptive && !holdsCredential(text) && !stash.isKnownIn(text));
    return [key, isPlain ? text : stash.keep(text, [textOf(namespace), textOf(name), key].join('/'))];
  });
  return { ...value, data: undefined, stringData: stored.length > 0 ? Object.fromEntries(stored) : undefined };
}

export function contentOf({ data, stringData }: Data, mayBeTemplate = false): Record<string, string> {
  const entries = (field: unknown): [string, string][] =>
    Object.entries(isRecord(field) ? field : {}).map(([key, item]) => [key, String(unmarked(item) ?? '')]);
  if (mayBeTemplate && [...entries(data), ...entries(stringData)].some(([, text]) => text.includes('{{')))
    throw new Unconvertible('it holds a Secret that is a template');
  const decoded = entries(data).map(([key, text]) => {
    const bytes = Buffer.from(text, 'base64');
    if (!isUtf8(bytes)) throw new Unconvertible(`key ${key} is binary, and the secret state holds only text`);
    return [key, bytes.toString()];
  });
  return Object.fromEntries([...decoded, ...entries(stringData)]) as Record<string, string>;
}
