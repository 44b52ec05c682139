import { InputError, type Finding } from '../base/errors/finding';
import { ignoredByGit } from '../base/git-ignore';
import { sha256 } from '../base/hash';
import { toJsonText } from '../base/json';
import { SecretUnavailable, type Secret, type Fields, type SecretContext } from '../model/secret';
import type { SecretState } from './state';

/** A name in the state: `prod:argocd/admin-password` for a Cluster's secret, and no prefix otherwise. */
export function stateName(cluster: string | undefined, name: string): string {
  return cluster === undefined ? name : `${cluster}:${name}`;
}

export interface RenderOptions {
  /**
   * `make` generates what is missing, `read` only uses what is remembered, and `skip` reveals no secret at all.
   * @default 'read'
   */
  readonly secrets?: 'make' | 'read' | 'skip';
  /** Remembered secrets to make anew. */
  readonly rotate?: readonly string[];
}

export interface VaultOptions extends RenderOptions {
  readonly rootDir: string;
  /** The cluster that the secrets are for. */
  readonly scope?: string;
  /** Whether charts stand directly in the app, and so own the names without a prefix. */
  readonly hasLooseCharts: boolean;
}

/** Reveals the secrets of one cluster during one synth. */
export class Vault implements SecretContext {
  readonly rootDir: string;
  readonly findings: Finding[] = [];
  /** Passwords and tokens that no committed file may hold. */
  readonly known = new Set<string>();
  /** The names in the state that this synth used. */
  readonly used = new Set<string>();
  /** Those among them that it could make anew. */
  readonly made = new Set<string>();
  /** Rises whenever something that rests on remembered material is revealed. */
  rememberedReads = 0;
  private readonly sites = new Map<Secret, string[]>();
  private readonly revealed = new Map<Secret, { value: string; isRemembered: boolean }>();

  constructor(
    private readonly state: SecretState,
    private readonly options: VaultOptions,
  ) {
    this.rootDir = options.rootDir;
  }

  addSite(secret: Secret, site: string): void {
    this.sites.set(secret, [...(this.sites.get(secret) ?? []), site]);
  }

  sitesOf(secret: Secret): readonly string[] {
    return [...secret.aliases, ...(this.sites.get(secret) ?? [])];
  }

  nameOf(name: string): string {
    return stateName(this.options.scope, name);
  }

  reveal(secret: Secret): string {
    const before = this.rememberedReads;
    const earlier = this.revealed.get(secret);
    const value = earlier?.value ?? secret.compute(this);
    if (earlier?.isRemembered) this.rememberedReads++;
    if (earlier) return value;

    // An unset secret of a CI system arrives as an empty variable, and would blank the live value.
    if (value === '' && secret.origin)
      throw new InputError({
        message: `the secret ${secret.origin.name} is empty`,
        fix: 'give it a value, or remove it to leave its Secret file out',
      });
    this.revealed.set(secret, { value, isRemembered: this.rememberedReads > before });
    if (secret.origin && !value.startsWith('-----BEGIN CERTIFICATE')) {
      this.known.add(value);
      if (secret.origin.file) this.checkIgnored(secret.origin.file);
    }
    return value;
  }

  /** A secret that lands in several places is kept under each name, so it survives the loss of any one of them. */
  remember(names: readonly string[], inputs: unknown, make: () => Fields, { settable } = { settable: false }): Fields {
    const { entries } = this.state;
    const keys = names.map((name) => this.nameOf(name));
    const hash = sha256(toJsonText(inputs));
    const isRotated = keys.some((key) => this.options.rotate?.includes(key) && !this.used.has(key));
    const stored = keys.find((key) => entries.has(key) && entries.get(key)?.inputs === undefined);
    const earlier = isRotated
      ? undefined
      : settable && stored
        ? entries.get(stored)
        : keys.map((key) => entries.get(key)).find((entry) => entry?.inputs === hash);
    const clash = settable || !stored ? keys.find((key) => !earlier && this.used.has(key)) : stored;
    if (clash)
      throw new InputError({
        message: `two different secrets are both named ${clash}`,
        fix: 'give one of them another name, or both the same props',
      });
    if (!earlier) this.checkMayMake(names);

    const entry = earlier ?? { inputs: hash, fields: make() };
    for (const key of keys) {
      if (JSON.stringify(entries.get(key)) !== JSON.stringify(entry)) this.state.set(key, entry);
      this.used.add(key);
      this.made.add(key);
    }
    this.rememberedReads++;
    return entry.fields;
  }

  stored(name: string): string {
    const key = [this.nameOf(name), name].find(
      (candidate) => this.state.entries.get(candidate)?.fields.value !== undefined,
    );
    if (!key)
      throw new SecretUnavailable(`the secret state has no ${name}`, `store it with: argosmith secret set ${name}`);
    this.used.add(key);
    return this.state.entries.get(key)?.fields.value as string;
  }

  warn(finding: Omit<Finding, 'severity'>): void {
    this.findings.push({ severity: 'warning', ...finding });
  }

  private checkMayMake(names: readonly string[]): void {
    const { scope, secrets, hasLooseCharts } = this.options;
    const orphan =
      scope !== undefined &&
      !hasLooseCharts &&
      names.find((name) => this.state.entries.get(name)?.inputs !== undefined);
    if (orphan) {
      throw new InputError({
        subject: scope,
        message: `${orphan} was made before the charts moved into clusters, and a new one could lock you out of the live cluster`,
        fix: 'say which cluster the existing secrets belong to: argosmith secret adopt --cluster NAME',
      });
    }
    if (secrets !== 'make')
      throw new SecretUnavailable(`${this.nameOf(names[0])} has not been made yet`, 'run argosmith synth');
  }

  private checkIgnored(file: string): void {
    if (ignoredByGit(this.rootDir, [file])?.length !== 0) return;
    this.warn({
      place: { file },
      message: 'this file holds a secret, and git does not ignore it',
      fix: 'add it to .gitignore, or move it out of the repository',
    });
  }
}
