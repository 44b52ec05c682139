// Finds the value of each recipe in the state, and makes a new one only where there is none or the user asked.

import { InputError } from '../base/errors/finding';
import { sha256 } from '../base/hash';
import { toJsonText } from '../base/json';
import { shellWord } from '../base/terminal';
import { SecretUnavailable, type Fields, type Recipe } from '../model/secret';
import { ancestryOf, headsOf, joined, type Draft, type History, type Version } from './state/history';
import type { SecretState } from './state/state';

/** bcrypt ignores what follows. */
const MAX_PASSWORD_BYTES = 72;
const BCRYPT_COST = 10;

export interface RenderOptions {
  /**
   * `make` generates what is missing, `read` only uses what is remembered, and `skip` reveals no secret at all.
   * @default 'read'
   */
  readonly secrets?: 'make' | 'read' | 'skip';
  /** Names in the state to make anew, or `namespace/Secret/key` to take a supplied value as changed. */
  readonly rotate?: readonly string[];
}

export class Maker {
  /** The names that were asked for and have been rotated. */
  readonly rotated = new Set<string>();
  /** The names that got a value in this run, or came back from this clone's copies. */
  readonly fresh = new Set<string>();
  /** The inputs of the recipe that each name is in use for. */
  private readonly claims = new Map<string, string>();
  private revisions?: Set<string>;

  constructor(
    private readonly state: SecretState,
    readonly options: RenderOptions,
  ) {}

  isToRotate(name: string): boolean {
    return (this.options.rotate?.includes(name) ?? false) && !this.rotated.has(name);
  }

  /** Throws SecretUnavailable if it has yet to be made, and cannot be here. */
  versionOf(names: readonly string[], recipe: Recipe): Version {
    const [name] = names;
    const inputs = sha256(toJsonText(recipe.inputs));
    const isRotated = names.some((each) => this.isToRotate(each));
    for (const each of names) {
      if ((this.claims.get(each) ?? inputs) !== inputs) throw clash(each);
      this.claims.set(each, inputs);
      if (!isRotated) this.recover(each);
    }
    const history = joined(...names.map((each) => this.state.historyOf(each)));
    const [head, other] = headsOf(history);
    if (head && head.kind !== recipe.kind && (head.kind !== 'stored' || recipe.kind !== 'generated')) throw clash(name);
    if (other && !isRotated) {
      // Two values under one name come from a merge, which has a message of its own.
      for (const each of names) this.state.current(each);
      const message = `${names.join(' and ')} have different values, and now share one SecretValue`;
      throw new InputError({ message, fix: `keep them apart, or make a new one: ${rotateCommand(name)}` });
    }

    let version = head;
    const isEdited = head?.inputs !== undefined && head.inputs !== inputs;
    if (isEdited && !isRotated && recipe.kind === 'generated') {
      const message = `${name} was generated with another length, and keeps its value until it is rotated`;
      throw new InputError({ message, fix: `undo the change, or replace the value: ${rotateCommand(name)}` });
    }
    if (!head || isRotated || isEdited) {
      const cause = isRotated ? 'rotated' : head ? 'edited' : 'made';
      const undone = cause === 'edited' ? beforeEdits(history, head, inputs) : undefined;
      const make = (): Fields => (undone ? this.state.read(name, undone) : recipe.make());
      version = this.add(name, history, { kind: recipe.kind, cause, inputs, publicFields: recipe.publicFields }, make);
    } else if (head.isRetired) version = { ...head, isRetired: undefined };

    for (const each of names) {
      const own = this.state.historyOf(each);
      if (!own.some(({ revision, isRetired }) => revision === version.revision && !isRetired))
        this.state.put(each, [...history, version]);
      if (this.isToRotate(each)) this.rotated.add(each);
    }
    return version;
  }

  /** A new salt would change the Secret, and in Argo CD end every login, so a hash stays as long as its password. */
  hashOf(name: string, password: string): Version {
    if (Buffer.byteLength(password) > MAX_PASSWORD_BYTES) {
      const message = `the password of ${name} is longer than the ${MAX_PASSWORD_BYTES} bytes that bcrypt reads`;
      throw new InputError({ message, fix: 'shorten it' });
    }
    this.recover(name);
    const of = sha256(toJsonText({ password }));
    const history = this.state.historyOf(name);
    const heads = headsOf(history);
    if (heads.some(({ kind }) => kind !== 'hash')) throw clash(name);
    const isRotated = this.isToRotate(name);
    const fitting = isRotated ? undefined : heads.find((head) => this.state.read(name, head).of === of);
    if (fitting && heads.length === 1) return fitting;

    const make = (): Fields => ({
      hash: (require('bcryptjs') as typeof import('bcryptjs')).hashSync(password, BCRYPT_COST),
      time: new Date().toISOString().replace(/\.\d+/, ''),
      of,
    });
    const draft = { kind: 'hash', cause: isRotated ? 'rotated' : 'made' } as const;
    const version = this.add(name, history, draft, fitting ? () => this.state.read(name, fitting) : make);
    if (isRotated) this.rotated.add(name);
    return version;
  }

  current(name: string): Version | undefined {
    this.recover(name);
    return this.state.current(name);
  }

  /**
   * A value that this clone made, and whose file is gone, may be live. One that has moved to another name stays there.
   */
  private recover(name: string): void {
    if (this.options.secrets !== 'make' || this.state.historyOf(name).length > 0) return;
    const copy = this.state.copies.of(name);
    const last = copy.at(-1);
    if (!last || !this.state.keyring.isOfUse(last.key, this.state.recipientsOf(name) ?? [])) return;
    const all = (): History => this.state.names.flatMap((each) => this.state.historyOf(each));
    this.revisions ??= new Set(all().map(({ revision }) => revision));
    if (this.revisions.has(last.revision) && this.state.formerNamesOf(name).length === 0) return;
    this.state.put(name, this.state.readdressed(name, ancestryOf(last, copy)));
    this.fresh.add(name);
  }

  private add(name: string, history: History, draft: Omit<Draft, 'fields'>, make: () => Fields): Version {
    this.state.mustBeVisible();
    if (this.options.secrets !== 'make')
      throw new SecretUnavailable(`${name} has not been made yet`, 'run argosmith synth with the key');
    this.state.keyFor(name);
    const [former] = history.length > 0 ? [] : this.state.formerNamesOf(name);
    if (former !== undefined) {
      const message = `${former} was moved to ${name}, whose file is missing`;
      const fix = 'synthesize in the clone that moved it, which has a copy; or delete this file to make a new value';
      throw new InputError({ place: { file: this.state.fileOf(former) }, message, fix });
    }
    const fields = make();
    if (history.length > 0) this.state.put(name, history);
    this.fresh.add(name);
    return this.state.add(name, { ...draft, fields });
  }
}

/** The version that an edit replaced, if the edit has been undone. What a rotation replaced never comes back. */
function beforeEdits(history: History, head: Version, inputs: string): Version | undefined {
  const earlier = head.cause === 'edited' ? history.find(({ revision }) => revision === head.replaces[0]) : undefined;
  return earlier && earlier.inputs !== inputs ? beforeEdits(history, earlier, inputs) : earlier;
}

function clash(name: string): InputError {
  const fix = 'give one of them another name, or both the same props';
  return new InputError({ message: `two different secrets are both named ${name}`, fix });
}

export function rotateCommand(name: string): string {
  return `argosmith secret rotate ${shellWord(name)}`;
}
