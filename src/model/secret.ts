import { RunError, type Problem } from '../base/errors/finding';
import { noteMask } from './masks';
import { escapesOf, tokenFor } from './tokens';

export type Fields = Readonly<Record<string, string>>;

/** How to make something once, for the secret state to remember. */
export interface Recipe {
  /** A `generated` value is replaced only when asked. The others follow their `inputs`. */
  readonly kind: 'generated' | 'certificate' | 'key';
  /** Without one, it is named after each `namespace/Secret/key` where it lands. */
  readonly name?: string;
  /** What it is made from. A hash of this is committed, so it must hold no secret. */
  readonly inputs: unknown;
  readonly make: () => Fields;
  /** The fields that can be read without a key. */
  readonly publicFields?: readonly string[];
}

/** A value in a store of External Secrets. */
export interface ExternalReference {
  readonly store: { readonly name: string; readonly kind: 'SecretStore' | 'ClusterSecretStore' };
  readonly key: string;
  readonly property?: string;
  readonly version?: string;
}

/** A step from the values of some secrets to another. */
export interface Derivation {
  /** Stands for the step in committed digests: the same label and sources must give the same value. */
  readonly label: string;
  readonly compute: (values: readonly string[], warn: (problem: Problem) => void) => string;
  /** The same step in a Go template, from the expressions of its sources. Without it, none of them may be external. */
  readonly template?: (expressions: readonly string[]) => string;
}

/** Where a value comes from. All but `read` and `compute` can be looked at without a key. */
export type Source =
  | { readonly kind: 'made'; readonly recipe: Recipe; readonly field: string }
  | { readonly kind: 'stored'; readonly name: string }
  | {
      readonly kind: 'supplied';
      readonly name: string;
      readonly file?: string;
      readonly read: (rootDir: string) => string;
    }
  | { readonly kind: 'external'; readonly reference: ExternalReference }
  | { readonly kind: 'hash'; readonly from: readonly [Secret]; readonly name?: string; readonly field: 'hash' | 'time' }
  | ({ readonly kind: 'derived'; readonly from: readonly Secret[] } & Derivation);

interface Origin {
  readonly kind: 'generated' | 'supplied' | 'stored' | 'external';
  readonly name?: string;
  readonly file?: string;
}

/** This machine lacks what it takes to reveal a secret. Only the files that need it are left out. */
export class SecretUnavailable extends RunError {
  constructor(
    readonly reason: string,
    readonly fix: string,
  ) {
    super({ message: reason, fix });
  }
}

/** Leaves only the characters that RFC 3986 never reserves, so that the result fits into any part of a URL. */
export const URL_ENCODING: Derivation = {
  label: 'url',
  compute: ([value]) =>
    encodeURIComponent(value).replace(/[!'()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`),
  template: ([value]) => `(${value} | urlquery | replace "+" "%20")`,
};

const JSON_ESCAPING: Derivation = {
  label: 'json',
  compute: ([value]) => JSON.stringify(value).slice(1, -1),
  template: ([value]) => `(${value} | mustToRawJson | trimPrefix "\\"" | trimSuffix "\\"")`,
};

/** Tokens are handed out before there is an app to keep them. */
const byToken: Secret[] = [];

/** A value that is worked out only when a Secret's file is written. Until then a token stands for it. */
export class Secret {
  /** @internal */
  static of<T extends Secret>(this: { readonly prototype: T }, source: Source): T {
    return Reflect.construct(this as unknown as Function, [source]) as T;
  }

  /** @internal A value computed from other secrets. */
  static derived<T extends Secret>(this: { readonly prototype: T }, from: readonly Secret[], step: Derivation): T {
    return Secret.of.call(this, { kind: 'derived', from, ...step }) as T;
  }

  /** @internal A value from this machine. `name` says where from. */
  static supplied(name: string, read: () => string): Secret {
    return new Secret({ kind: 'supplied', name, read });
  }

  /** @internal What a match of `TOKENS` stands for, escaped as the token was. */
  static ofToken(token: string, id: string): Secret {
    const { json, isUrlEncoded } = escapesOf(token);
    const steps = [...Array<Derivation>(json).fill(JSON_ESCAPING), ...(isUrlEncoded ? [URL_ENCODING] : [])];
    return steps.reduce((secret, step) => Secret.derived([secret], step), byToken[Number(id)]);
  }

  /** @internal Names for a secret that lands in no Secret itself, such as a password of which only the hash does. */
  readonly aliases = new Set<string>();
  readonly #token = tokenFor(byToken.push(this) - 1);

  protected constructor(/** @internal */ readonly source: Source) {}

  /** @internal What `toString` gives to our own code, without looking at who calls. */
  get token(): string {
    return this.#token;
  }

  /** @internal Absent for a value that is derived, and for a part of a certificate or key. */
  get origin(): Origin | undefined {
    const { source } = this;
    if (source.kind === 'made')
      return source.recipe.kind === 'generated' ? { kind: 'generated', name: source.recipe.name } : undefined;
    if (source.kind === 'external') return { kind: 'external', name: source.reference.key };
    return source.kind === 'stored' || source.kind === 'supplied' ? source : undefined;
  }

  /** @internal The secrets that it is derived from in the end, or itself. */
  get roots(): Secret[] {
    return 'from' in this.source ? this.source.from.flatMap(({ roots }) => roots) : [this];
  }

  toString(): string {
    return this.#handOut(Secret.prototype.toString);
  }

  toJSON(): string {
    return this.#handOut(Secret.prototype.toJSON);
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.#token;
  }

  /** The user's code gets a token of its own each time, so that one that goes astray is missed. */
  #handOut(callee: Function): string {
    return noteMask(byToken.length, callee) ? tokenFor(byToken.push(this) - 1) : this.#token;
  }
}
