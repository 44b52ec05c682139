import { mapLeaves } from '../../base/data';
import { leakKnownSecret } from '../../checks/leaks/known-secret';
import { hintOf, isPublicKeyMaterial } from '../../checks/leaks/recognize';
import type { Finder } from '../../checks/leaks/scan';
import { Code, literal } from '../init/source';
import { Names } from './names';

/** Two shorter values may be equal by chance, and should not change together. */
const SHARED_FROM_LENGTH = 16;

/** The expression that reads a value from the secret state. */
export class Stored extends Code {
  constructor(readonly name: string) {
    super(`SecretValue.stored(${literal(name)})`);
  }
}

/**
 * The secrets that an import moves into the state, and what it has learned of secrets and other text from all
 * resources.
 */
export class Stash {
  /** Values by their name in the state. */
  readonly entries = new Map<string, string>();
  private readonly names = new Names();
  private readonly sharedNames = new Map<string, string>();
  private readonly known = new Set<string>();
  private readonly publicWords = new Set<string>();
  private findKnown?: Finder;

  /** `isFree` says whether the state has nothing else under a name. */
  constructor(private readonly isFree: (name: string, value: string) => boolean) {}

  /** Call it before anything is asked. A host or user name among the secrets is none. */
  learnSecrets(value: unknown): void {
    mapLeaves(
      value,
      (leaf, path) =>
        typeof leaf === 'string' &&
        hintOf(String(path.at(-1) ?? '')) !== 'harmless' &&
        !isPublicKeyMaterial(leaf) &&
        this.known.add(leaf),
    );
  }

  learnPublic(value: unknown): void {
    mapLeaves(
      value,
      (leaf) =>
        typeof leaf === 'string' && [leaf, ...leaf.split(/[^\w.-]+/)].forEach((word) => this.publicWords.add(word)),
    );
  }

  isKnown(text: string): boolean {
    return this.known.has(text);
  }

  /** By the same test that keeps synth from committing a secret. */
  isKnownIn(text: string): boolean {
    this.findKnown ??= leakKnownSecret.finder([...this.known]);
    return this.findKnown(text) >= 0;
  }

  /**
   * Whether the text also stands outside any Secret, as a database's host may. In the state, it would count as leaked
   * there.
   */
  isPublic(text: string): boolean {
    return this.publicWords.has(text);
  }

  /** Forgets the values that main.ts does not read after all. */
  keepOnly(isRead: (expression: Stored) => boolean): void {
    for (const name of this.entries.keys()) if (!isRead(new Stored(name))) this.entries.delete(name);
  }

  /** Stores a value, and gives the expression that reads it. A long one that is stored already keeps its first name. */
  keep(value: string, wanted: string): Stored {
    const name =
      (this.entries.get(wanted) === value ? wanted : this.sharedNames.get(value)) ??
      this.names.claim(wanted.replace(/[^\w./#-]+/g, '-').replace(/^\W+|-$/g, ''), (candidate) =>
        this.isFree(candidate, value),
      );
    this.entries.set(name, value);
    if (value.length >= SHARED_FROM_LENGTH) this.sharedNames.set(value, name);
    return new Stored(name);
  }
}
