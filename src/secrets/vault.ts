import { InputError, type Finding } from '../base/errors/finding';
import { remember } from '../base/remember';
import { SecretUnavailable, type Secret } from '../model/secret';
import type { Maker } from './maker';
import { headsOf, type Version } from './state/history';
import type { SecretState } from './state/state';
import type { Uses } from './uses';

/** Stands for the revision of a value that does not exist yet. */
export const NO_REVISION = 'none';

/** The result of some work, or what this machine lacks for it. */
export function attempt<T>(work: () => T): T | SecretUnavailable {
  try {
    return work();
  } catch (error) {
    if (error instanceof SecretUnavailable) return error;
    throw error;
  }
}

export function orThrow<T>(result: T | SecretUnavailable): T {
  if (result instanceof SecretUnavailable) throw result;
  return result;
}

/** Describes and reveals the secrets of one cluster during one run. */
export class Vault {
  readonly findings: Finding[] = [];
  /** Passwords and tokens that no committed file may hold. */
  readonly known = new Set<string>();
  private readonly versions = new Map<Secret, Version | SecretUnavailable>();
  private readonly values = new Map<Secret, string | SecretUnavailable>();
  private readonly skipped = new SecretUnavailable('this command reads no secret', 'run argosmith synth');

  /** `supplied` is shared by all clusters, so that a command runs once. */
  constructor(
    readonly state: SecretState,
    readonly maker: Maker,
    readonly uses: Uses,
    private readonly rootDir: string,
    private readonly supplied: Map<Secret, string | SecretUnavailable>,
  ) {}

  /** Text that changes whenever the value does, but for a supplied one, and that tells nothing of it. */
  describe(secret: Secret): string {
    const { source } = secret;
    const parts = 'from' in source ? source.from.map((each) => this.describe(each)) : [];
    const field = 'field' in source && source.field !== 'value' ? source.field : '';
    if (source.kind === 'derived') return JSON.stringify([source.label, ...parts]);
    if (source.kind === 'supplied' || source.kind === 'external') return JSON.stringify([secret.origin?.name]);
    return JSON.stringify([this.revisionOf(secret), field, ...parts]);
  }

  /** The revisions in the state that it rests on. */
  revisionsOf(secret: Secret): string[] {
    const { source } = secret;
    const own = this.uses.remembered.has(secret) ? [this.revisionOf(secret)] : [];
    return [...own, ...('from' in source ? source.from.flatMap((each) => this.revisionsOf(each)) : [])];
  }

  /** Why something that it rests on has not been made. */
  unmade(secret: Secret): SecretUnavailable | undefined {
    const versions = secret.roots.filter(({ source }) => source.kind === 'made').map((each) => this.versionOf(each));
    return versions.find((version) => version instanceof SecretUnavailable);
  }

  /** Throws SecretUnavailable. */
  reveal(secret: Secret): string {
    return orThrow(remember(this.values, secret, () => attempt(() => this.checked(secret, this.compute(secret)))));
  }

  /** What it was in each revision that opens here. Undefined if it rests on nothing that we made. */
  pastValuesOf(secret: Secret): string[] | undefined {
    const { source } = secret;
    if (source.kind === 'derived' && source.from.length === 1)
      return this.pastValuesOf(source.from[0])?.flatMap((value) => {
        try {
          return source.compute([value], () => {});
        } catch {
          return [];
        }
      });
    if (source.kind !== 'made' && source.kind !== 'hash') return undefined;
    return this.uses
      .namesOf(secret)
      .flatMap((name) =>
        [...this.state.historyOf(name), ...this.state.copies.of(name)].map((version) => ({ name, version })),
      )
      .filter(({ version }) => this.state.keyring.open(version.key))
      .flatMap(({ name, version }) => this.state.read(name, version)[source.field] ?? []);
  }

  /** Where the password is not at hand, its hash is taken to be the one that was made last. */
  private revisionOf(secret: Secret): string {
    const version = this.versionOf(secret);
    if (!(version instanceof SecretUnavailable)) return version.revision;
    const heads = secret.source.kind === 'hash' ? headsOf(this.state.historyOf(this.uses.namesOf(secret)[0])) : [];
    return heads.map(({ revision }) => revision).join() || NO_REVISION;
  }

  private versionOf(secret: Secret): Version | SecretUnavailable {
    const { source } = secret;
    const find = (names = this.uses.namesOf(secret)): Version => {
      if (source.kind === 'made') return this.maker.versionOf(names, source.recipe);
      if (source.kind === 'hash') return this.maker.hashOf(names[0], this.reveal(source.from[0]));
      const version = this.maker.current(names[0]);
      if (version?.kind === 'stored' || version?.kind === 'generated') return version;
      this.state.mustBeVisible();
      const fix = `store it with: argosmith secret set ${names[0]}`;
      throw new SecretUnavailable(`the secret state has no ${names[0]}`, fix);
    };
    return remember(this.versions, secret, () => attempt(find));
  }

  private compute(secret: Secret): string {
    const { source } = secret;
    const isSkipped = this.maker.options.secrets === 'skip';
    if (source.kind === 'derived') {
      const values = source.from.map((each) => this.reveal(each));
      return source.compute(values, (problem) => this.findings.push({ severity: 'warning', ...problem }));
    }
    if (source.kind === 'external') throw new Error('an external value is fetched in the cluster');
    if (source.kind === 'supplied') {
      if (isSkipped) throw this.skipped;
      return orThrow(remember(this.supplied, secret, () => attempt(() => source.read(this.rootDir))));
    }
    const [version, field] = [orThrow(this.versionOf(secret)), 'field' in source ? source.field : 'value'];
    const fields = isSkipped ? this.skipped : attempt(() => this.state.read(this.uses.namesOf(secret)[0], version));
    return (fields instanceof SecretUnavailable && version.public?.[field]) || orThrow(fields)[field];
  }

  private checked({ origin }: Secret, value: string): string {
    // An unset secret of a CI system arrives as an empty variable, and would blank the live value.
    if (origin && value === '') {
      const fix = 'give it a value, or remove it to leave its Secret as it is';
      throw new InputError({ message: `the secret ${origin.name} is empty`, fix });
    }
    if (origin && !value.startsWith('-----BEGIN CERTIFICATE')) this.known.add(value);
    return value;
  }
}
