// The keys that the state is encrypted with. All secrets of one set of recipients share a key, so age runs once for
// any number of them. Without recipients the key is the clone's own, and is never committed.

import { createHash, randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import { Cache } from '../../base/cache';
import { RunError } from '../../base/errors/finding';
import { remember } from '../../base/remember';
import type { Workspace } from '../../base/workspace';
import { SecretUnavailable } from '../../model/secret';
import { AgeIdentities, ageKeyFile, decryptWithAge, encryptWithAge } from '../age';
import { decrypt, encrypt } from './cipher';
import { STATE_FOLDER, STATE_FORMAT, damagedState, formatLines, parseLines, readAll } from './folder';
import type { FileChanges, Keep } from './folder';

const OWN = 'own-';
const keySchema = v.union([
  v.object({ recipients: v.pipe(v.array(v.string()), v.nonEmpty()), age: v.string() }),
  v.object({ key: v.pipe(v.string(), v.regex(/^[\da-f]{64}$/)) }),
]);

interface KeyFile {
  readonly content: v.InferOutput<typeof keySchema>;
  /** Where it is now. */
  readonly files: string[];
}

export function isOwnKey(id: string): boolean {
  return id.startsWith(OWN);
}

export class Keyring {
  readonly identities = new AgeIdentities();
  private readonly known = new Map<string, KeyFile>();
  private readonly opened = new Map<string, Buffer | undefined>();
  private readonly chosen = new Map<string, string | undefined>();
  private readonly shared: string;
  /** Where this clone keeps its own key, and copies of the others. */
  readonly kept: string;

  constructor(
    private readonly workspace: Workspace,
    keeps: readonly Keep[],
  ) {
    this.shared = join(workspace.rootDir, STATE_FOLDER, 'keys');
    this.kept = join(keeps[0].folder, 'keys');
    for (const folder of [this.shared, ...keeps.map((keep) => join(keep.folder, 'keys'))]) {
      for (const [file, text] of readAll(folder, '.json')) {
        const [content] = parseLines(text, file);
        if (!v.is(keySchema, content)) throw damagedState(file);
        remember(this.known, basename(file, '.json'), () => ({ content, files: [] })).files.push(file);
      }
    }
  }

  /** In order, and none for the own key of any clone. */
  recipientsOf(id: string): readonly string[] {
    const content = this.known.get(id)?.content;
    if (!content && !isOwnKey(id)) throw damagedState(join(this.shared, `${id}.json`));
    return content && 'recipients' in content ? content.recipients : [];
  }

  isFor(id: string, recipients: readonly string[]): boolean {
    return this.recipientsOf(id).join() === inOrder(recipients).join();
  }

  /** Whether what it encrypts can be read here, or by these recipients. */
  isOfUse(id: string, recipients: readonly string[]): boolean {
    return (!isOwnKey(id) && this.isFor(id, recipients)) || this.open(id) !== undefined;
  }

  /** Undefined if it does not open here. */
  open(id: string): Buffer | undefined {
    return remember(this.opened, id, () => {
      const { content, files } = this.known.get(id) ?? {};
      if (!content || 'key' in content) return content && Buffer.from(content.key, 'hex');
      return this.identities.attempt((identities) => this.unwrap(content.age, identities, files?.[0] ?? this.shared));
    });
  }

  /** The key to encrypt with for these recipients, made if need be. Undefined if none of them is at hand. */
  keyFor(recipients: readonly string[]): string | undefined {
    return remember(this.chosen, inOrder(recipients).join(), () => {
      const fitting = [...this.known.keys()].filter((id) => this.isFor(id, recipients));
      return fitting.length > 0 ? fitting.find((id) => this.open(id)) : this.make(inOrder(recipients));
    });
  }

  unavailable(isOwn: boolean): SecretUnavailable {
    return isOwn
      ? new SecretUnavailable(
          'the key of the secret state is on another machine',
          `copy the folder that \`argosmith secret list\` names there to ${this.kept}, or set ageRecipients there`,
        )
      : new SecretUnavailable(
          'no age key here opens the secret state',
          `put a key of one of ageRecipients into ${ageKeyFile()} or SOPS_AGE_KEY`,
        );
  }

  /** The files that these keys lack. None is ever removed, since another branch may have used it meanwhile. */
  changes(ids: Iterable<string>): FileChanges {
    return new Map(
      [...new Set(ids)].flatMap((id) => {
        const key = this.known.get(id);
        if (!key) return [];
        const files = [this.kept, ...(isOwnKey(id) ? [] : [this.shared])].map((folder) => join(folder, `${id}.json`));
        const text = formatLines([{ format: STATE_FORMAT, ...key.content }]);
        return files.filter((file) => !key.files.includes(file)).map((file) => [file, text] as const);
      }),
    );
  }

  private make(recipients: string[]): string | undefined {
    const key = randomBytes(32);
    const id = (recipients.length === 0 ? OWN : '') + randomBytes(6).toString('hex');
    const content =
      recipients.length === 0
        ? { key: key.toString('hex') }
        : this.identities.attempt((identities) => {
            const age = encryptWithAge(key.toString('hex'), recipients, identities);
            if (age === undefined) return undefined;
            this.unwrap(age, identities, this.shared, () => key.toString('hex'));
            return { recipients, age };
          });
    if (!content) return undefined;
    this.known.set(id, { content, files: [] });
    this.opened.set(id, key);
    return id;
  }

  /** age takes a second process, so its answer is cached, encrypted under the identities that it took. */
  private unwrap(
    age: string,
    identities: readonly string[],
    file: string,
    open = (): string | undefined => decryptWithAge(age, identities),
  ): Buffer | undefined {
    const digest = (use: string): Buffer => createHash('sha256').update(`${use} ${identities} ${age}`).digest();
    const [cache, name, lock] = [new Cache(this.workspace, 'keys'), digest('name').toString('hex'), digest('lock')];
    let key = decrypt(lock, cache.get(name) ?? Buffer.alloc(0));
    if (!key) {
      try {
        key = Buffer.from(open() ?? '', 'hex');
      } catch (error) {
        throw error instanceof RunError ? damagedState(file) : error;
      }
      cache.set(name, encrypt(lock, key));
    }
    return key.length > 0 ? key : undefined;
  }
}

function inOrder(recipients: readonly string[]): string[] {
  return [...new Set(recipients)].sort();
}
