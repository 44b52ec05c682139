// Where secrets are remembered: one committed file for each, with every value that it has had.

import { existsSync, mkdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { InputError } from '../../base/errors/finding';
import { ensurePrivateFolder } from '../../base/files';
import { shellWord } from '../../base/terminal';
import type { Workspace } from '../../base/workspace';
import { SecretUnavailable, type Fields } from '../../model/secret';
import { ageKeyFile } from '../age';
import { Copies } from './copies';
import { STATE_FOLDER, keepsOf, readAll, withChanges, type FileChanges, type Keep } from './folder';
import { readFormat1, withoutRecipients } from './format-1';
import * as histories from './history';
import type { Draft, History, Unencrypted, Version } from './history';
import { Keyring, isOwnKey } from './keyring';

const ATTRIBUTES = '# Each line stands alone, so a merge keeps those of both sides.\n*.jsonl merge=union\n';

export class SecretState {
  readonly keyring: Keyring;
  readonly copies: Copies;
  private readonly folder: string;
  private readonly keep: Keep;
  private readonly all = new Map<string, History>();
  /** The new name of each old one. Its file stays to say so, since the new file may be lost before it is committed. */
  private readonly moves = new Map<string, string>();
  /** The names whose files are out of date, each with what its copy starts from if that is not the copy itself. */
  private readonly touched = new Map<string, History | undefined>();
  /** The names that came from a state of format 1 just now. */
  readonly migratedNames: readonly string[] = [];
  private readonly migrated: readonly string[] = [];
  /** Why nothing may be added here, if there is a state that cannot be seen. */
  private readonly blocked?: SecretUnavailable;

  /** `clusters` has every Cluster of the app, with its own recipients if it names some. */
  constructor(
    private readonly workspace: Workspace,
    private readonly recipients: readonly string[],
    readonly clusters: ReadonlyMap<string, readonly string[] | undefined> = new Map(),
  ) {
    const keeps = keepsOf(workspace);
    [this.keep, this.keyring, this.copies] = [keeps[0], new Keyring(workspace, keeps), new Copies(keeps)];
    this.folder = join(workspace.rootDir, STATE_FOLDER);
    for (const [file, text] of readAll(join(this.folder, 'values'), '.jsonl')) {
      const [name, history, movedTo] = histories.parseHistory(text, file);
      if (history.length > 0) this.all.set(name, history);
      else this.moves.set(name, String(movedTo));
    }

    const hasRecipients = [recipients, ...clusters.values()].some((list) => list?.length);
    const old = readFormat1(workspace, this.keyring, { hasRecipients, wasMigrated: () => this.copies.exist });
    if (old instanceof SecretUnavailable) this.blocked = old;
    else {
      for (const { name, version, fields } of old.entries) this.migrate(name, version, fields);
      [this.migrated, this.migratedNames] = [old.files, old.entries.map(({ name }) => name)];
    }
    if ([...this.all.values()].flat().some(({ key }) => isOwnKey(key) && !this.keyring.open(key)))
      this.blocked ??= this.keyring.unavailable(true);
  }

  get names(): string[] {
    return [...this.all.keys()].sort();
  }

  historyOf(name: string): History {
    return this.all.get(name) ?? [];
  }

  /** Undefined for a name that is not remembered. */
  current(name: string): Version | undefined {
    const [head, other] = histories.headsOf(this.historyOf(name));
    if (!other) return head;
    throw new InputError({
      place: { file: this.fileOf(name) },
      message: `two branches each gave ${name} a value: revisions ${head.revision} and ${other.revision}`,
      fix: `pick the one that the cluster should have: argosmith secret restore ${shellWord(name)} --revision REVISION`,
    });
  }

  /** Throws SecretUnavailable without the key. */
  read(name: string, version: Version): Fields {
    this.keyring.recipientsOf(version.key);
    const key = this.keyring.open(version.key);
    if (!key) throw this.keyring.unavailable(isOwnKey(version.key));
    return histories.decryptVersion(version, key, this.fileOf(name));
  }

  /** The password of each name outside the Clusters. Throws SecretUnavailable unless more could be added. */
  readValues(): Map<string, string | undefined> {
    this.keyFor('');
    const names = this.names.filter((name) => histories.clusterOf(name) === undefined);
    return new Map(names.map((name) => [name, this.read(name, this.current(name) as Version).value]));
  }

  /** Undefined for a Cluster that main.ts no longer has, whose secrets stay with those who can read them now. */
  recipientsOf(name: string): readonly string[] | undefined {
    const cluster = histories.clusterOf(name);
    if (cluster === undefined) return this.recipients;
    return this.clusters.has(cluster) ? (this.clusters.get(cluster) ?? this.recipients) : undefined;
  }

  /** Throws unless all that is remembered can be seen here, if not read. */
  mustBeVisible(): void {
    if (this.blocked && this.all.size === 0) throw this.blocked;
  }

  /** The id of the key for a new value of this name. Throws SecretUnavailable if there is none here. */
  keyFor(name: string): string {
    const id = this.blocked ? undefined : this.keyring.keyFor(this.recipientsOf(name) ?? this.recipients);
    if (id === undefined) throw this.blocked ?? this.keyring.unavailable(false);
    return id;
  }

  /** Makes this the current value. */
  add(name: string, draft: Draft): Version {
    const version = this.encrypted(name, histories.nextVersion(draft, this.historyOf(name)), draft.fields);
    this.put(name, [...this.historyOf(name), version]);
    return version;
  }

  /** An empty history removes the name. With `isWhole`, this clone's copy keeps nothing else either. */
  put(name: string, history: History, isWhole = false): void {
    if (history.length > 0) this.all.set(name, histories.joined(history));
    else this.all.delete(name);
    this.moves.delete(name);
    this.touched.set(name, isWhole ? [] : this.touched.get(name));
  }

  /** Leaves only a pointer under a name whose values now stand under another. */
  leave(name: string, movedTo: string): void {
    for (const each of [...this.formerNamesOf(name), name]) {
      this.put(each, []);
      this.moves.set(each, movedTo);
    }
  }

  /** The names that point to this one, unless it has moved on itself. */
  formerNamesOf(name: string): string[] {
    return this.moves.has(name) ? [] : [...this.moves].filter(([, to]) => to === name).map(([from]) => from);
  }

  /** The names with a value that is not encrypted for just the recipients that main.ts gives it. */
  misaddressed(): string[] {
    return this.names.filter((name) => {
      const recipients = this.recipientsOf(name);
      const isRight = !recipients || this.historyOf(name).every(({ key }) => this.keyring.isFor(key, recipients));
      if (!isRight && recipients.length === 0) throw withoutRecipients(this.fileOf(name));
      return !isRight;
    });
  }

  readdress(name: string): void {
    const [before, after] = [this.historyOf(name), this.readdressed(name)];
    if (after.some((version, index) => version !== before[index])) this.put(name, after);
  }

  /** The history, encrypted for the recipients of this name as far as it opens here. */
  readdressed(name: string, history = this.historyOf(name)): History {
    const recipients = this.recipientsOf(name) ?? this.recipients;
    return history.map((version) =>
      this.keyring.isFor(version.key, recipients) || !this.keyring.open(version.key)
        ? version
        : this.reencrypted(name, version, this.read(name, version)),
    );
  }

  /** The committed files that are out of date. */
  get unsaved(): string[] {
    return [...[...this.touched.keys()].map((name) => this.fileOf(name)), ...this.migrated];
  }

  /**
   * Writes the state with `more`, and then does `rest`. If anything fails, the state is as it was.
   * Call it with the project lock held since before the state was opened.
   */
  save(more: FileChanges = new Map(), moreKeys: readonly string[] = [], rest = (): void => {}): void {
    const keys = [...[...this.all.values()].flat().map(({ key }) => key), ...moreKeys];
    const values = [...this.touched].sort(([a], [b]) => Number(this.all.has(b)) - Number(this.all.has(a)));
    const changes: FileChanges = new Map([
      ...this.keyring.changes(keys),
      ...values.flatMap(([name, start]) => {
        const history = this.historyOf(name);
        const movedTo = this.moves.get(name);
        const text = history.length > 0 || movedTo ? histories.formatHistory(name, history, movedTo) : undefined;
        const copy = this.copies.replace(name, histories.joined(start ?? this.copies.of(name), history));
        return [...copy, [this.fileOf(name), text] as const];
      }),
      ...this.copies.heldChanges,
      ...more,
      ...this.migrated.map((file) => [file, undefined] as const),
    ]);
    const attributes = join(this.folder, '.gitattributes');
    const isPrivate = (file: string): boolean => [this.keep.folder, this.workspace.privateDir].some(isAbove(file));
    if ([...changes.keys()].some((file) => isAbove(file)(this.folder)) && !existsSync(attributes))
      changes.set(attributes, ATTRIBUTES);
    if ([...changes.keys()].some(isPrivate)) {
      ensurePrivateFolder(this.workspace.privateDir);
      mkdirSync(this.keep.folder, { recursive: true, mode: 0o700 });
    }
    withChanges(changes, isPrivate, rest);
    this.touched.clear();
  }

  /** A value that differs from all in format 2 was changed on another branch, so it becomes a second current one. */
  private migrate(name: string, version: Unencrypted, fields: Fields): void {
    const history = this.historyOf(name);
    if (!history.some((other) => JSON.stringify(this.read(name, other)) === JSON.stringify(fields)))
      this.put(name, [...history, this.reencrypted(name, version, fields)]);
  }

  private reencrypted(name: string, version: Unencrypted, fields: Fields): Version {
    if (this.keyring.keyFor(this.recipientsOf(name) ?? this.recipients)) return this.encrypted(name, version, fields);
    const message = `none of ageRecipients is your own key, so you could not open ${name} again`;
    throw new InputError({ message, fix: `add the public key of ${ageKeyFile()}` });
  }

  private encrypted(name: string, version: Unencrypted, fields: Fields): Version {
    const id = this.keyFor(name);
    return histories.encryptVersion(version, fields, id, this.keyring.open(id) as Buffer);
  }

  fileOf(name: string): string {
    return join(this.folder, 'values', histories.pathOf(name));
  }
}

function isAbove(file: string): (folder: string) => boolean {
  return (folder) => file.startsWith(folder + sep);
}
