// Which names of the state the secrets of one cluster go by. This needs no key.

import { shortHash } from '../base/hash';
import { remember } from '../base/remember';
import type { KubeObject } from '../model/object';
import type { Secret } from '../model/secret';
import { contentOf, secretsIn } from './content';
import { stateName } from './state/history';
import type { SecretState } from './state/state';

export class Uses {
  /** The secrets that have a name in the state. */
  readonly remembered = new Set<Secret>();
  private readonly sites = new Map<Secret, string[]>();

  constructor(
    private readonly state: SecretState,
    readonly cluster: string | undefined,
    secrets: readonly KubeObject[],
  ) {
    for (const secret of secrets) {
      for (const [key, bytes] of contentOf(secret)) {
        const site = `${secret.metadata.namespace}/${secret.metadata.name}/${key}`;
        const unnamed = new Set(secretsIn(bytes).flatMap((each) => this.visit(each, false)));
        for (const [index, each] of [...unnamed].entries())
          remember(this.sites, each, () => []).push(index ? `${site}#${index + 1}` : site);
      }
    }
  }

  get names(): string[] {
    return [...this.remembered].flatMap((secret) => this.namesOf(secret));
  }

  /** A generated value that lands in several places is kept under each, so it survives the loss of any one of them. */
  namesOf(secret: Secret): string[] {
    const { source } = secret;
    const names = this.ownNamesOf(secret).map((name) => stateName(this.cluster, name));
    // A stored value without a cluster serves every cluster.
    return source.kind === 'stored' && this.state.historyOf(names[0]).length === 0 ? [source.name] : names;
  }

  private ownNamesOf(secret: Secret): string[] {
    const { source } = secret;
    switch (source.kind) {
      case 'made':
        return source.recipe.name ? [source.recipe.name] : [...secret.aliases, ...(this.sites.get(secret) ?? [])];
      case 'stored':
        return [source.name];
      case 'hash':
        return [source.name ?? `${this.ownNamesOf(source.from[0])[0]}#bcrypt`];
      case 'derived':
        return [`${this.ownNamesOf(source.from[0])[0]}#${shortHash(source.label)}`];
      default: {
        const name = String(secret.origin?.name);
        return [`supplied/${/^\w+$/.test(name) ? name : shortHash(name)}`];
      }
    }
  }

  /** Gives the generated values within it that take their name from where it lands. */
  private visit(secret: Secret, isHashed: boolean): Secret[] {
    const { source } = secret;
    if (source.kind === 'made' || source.kind === 'stored' || source.kind === 'hash') this.remembered.add(secret);
    if ('from' in source) return source.from.flatMap((each) => this.visit(each, isHashed || source.kind === 'hash'));
    const isNamed = source.kind !== 'made' || source.recipe.name || (isHashed && secret.aliases.size > 0);
    return isNamed ? [] : [secret];
  }
}
