import { RunError, type Finding } from '../base/errors/finding';
import { tokenFor } from './tokens';

export type Fields = Readonly<Record<string, string>>;

/** What a secret may ask of the synth that reveals it. */
export interface SecretContext {
  readonly rootDir: string;
  /** Each `namespace/secret/key` where the secret lands. */
  sitesOf(secret: Secret): readonly string[];
  /** A name as `argosmith secret` shows it, with its cluster. */
  nameOf(name: string): string;
  reveal(secret: Secret): string;
  /** Gives what `make` made for these names and inputs before, or makes and remembers it. If `settable`, a stored value takes its place. */
  remember(
    names: readonly string[],
    inputs: unknown,
    make: () => Fields,
    options?: { readonly settable: boolean },
  ): Fields;
  /** A value that `argosmith secret set` or an import put into the state. */
  stored(name: string): string;
  warn(finding: Omit<Finding, 'severity'>): void;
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

interface Origin {
  readonly kind: 'generated' | 'supplied' | 'stored';
  readonly name?: string;
  readonly file?: string;
}

const byId: Secret[] = [];

/** A value that is worked out only when a Secret's file is written. Until then a token stands for it. */
export class Secret {
  /** @internal A value computed from other secrets or remembered material. */
  static derived(compute: (context: SecretContext) => string): Secret {
    return new Secret(compute);
  }

  /** @internal A value from this machine. `name` says where from. */
  static supplied(name: string, read: () => string): Secret {
    return new Secret(read, { kind: 'supplied', name });
  }

  /** @internal */
  static ofToken(id: number): Secret | undefined {
    return byId[id];
  }

  /** @internal Names for a secret that lands in no Secret itself, such as a password of which only the hash does. */
  readonly aliases = new Set<string>();
  readonly #token = tokenFor(byId.push(this) - 1);

  protected constructor(
    /** @internal */ readonly compute: (context: SecretContext) => string,
    /** @internal Absent for a derived value. */ readonly origin?: Origin,
  ) {}

  toString(): string {
    return this.#token;
  }

  toJSON(): string {
    return this.#token;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.#token;
  }
}
