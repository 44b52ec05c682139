// Tells whether the content of one key of a Secret has changed, in a way that lets nobody test a guess at it.

import { createHmac, hkdfSync, randomBytes } from 'node:crypto';
import { InputError } from '../base/errors/finding';
import { SecretUnavailable } from '../model/secret';
import { absenceOf, type SecretResource } from './absent';
import { validityOf } from './certificate';
import { bytesOf, isSecretText, replaceSecrets, secretsIn } from './content';
import { rotateCommand } from './maker';
import { digestOf, stampOf, type KeyRecord } from './record';
import { stateName } from './state/history';
import { isOwnKey } from './state/keyring';
import { NO_REVISION, attempt, type Vault } from './vault';

const MAX_REPLACED = 5;

/** One key of a Secret during one run. */
export class KeyStamp {
  /** As `argosmith secret rotate` takes it. */
  readonly name: string;
  /** One character for each byte. */
  readonly value: string | SecretUnavailable;
  /** Why something that it rests on has not been made. */
  readonly unmade?: SecretUnavailable;
  /** Its values from outside are at hand, but the key to compare them with the recorded ones is not. */
  isUnverified = false;
  private readonly base: KeyRecord;
  private readonly earlier?: KeyRecord;
  /** Its values from outside, if it has any and they are at hand. */
  private readonly supplied?: string;
  private signed: Pick<KeyRecord, 'mac' | 'replaced' | 'nonce'> = {};

  constructor(
    resource: SecretResource,
    readonly key: string,
    readonly masked: string,
    records: readonly KeyRecord[],
    private readonly vault: Vault,
  ) {
    const { namespace, name } = resource.object.metadata;
    this.name = stateName(vault.uses.cluster, `${namespace}/${name}/${key}`);
    const own = records.filter((record) => record.key === key);
    const absence = absenceOf(resource);
    if (absence) {
      this.base = this.earlier = own.at(-1) as KeyRecord;
      this.value = absence;
      return;
    }

    const secrets = secretsIn(masked);
    const isHidden = isSecretText(resource, key, masked);
    const skeleton = replaceSecrets(masked, () => '\u0100');
    const revisions = secrets.flatMap((secret) => vault.revisionsOf(secret));
    const text = digestOf([isHidden ? null : skeleton, ...secrets.map((secret) => vault.describe(secret))]);
    this.base = { key, text, revisions: revisions.length > 0 ? revisions : undefined };
    this.value = attempt(() => replaceSecrets(masked, (secret) => bytesOf(vault.reveal(secret))));
    this.unmade = secrets.map((secret) => vault.unmade(secret)).find(Boolean);
    if (isHidden && !resource.isPrivate) vault.known.add(Buffer.from(masked, 'latin1').toString());

    const outside = secrets.flatMap(({ roots }) => roots).filter(({ source }) => source.kind === 'supplied');
    const values = attempt(() => [isHidden ? skeleton : null, ...outside.map((secret) => vault.reveal(secret))]);
    const hasOutside = isHidden || outside.length > 0;
    const isRead = hasOutside && vault.maker.options.secrets !== 'skip' && !(values instanceof SecretUnavailable);
    this.supplied = isRead ? JSON.stringify([this.name.slice(this.name.indexOf(':') + 1), values]) : undefined;

    const fitting = own.filter((record) => record.text === text);
    this.earlier = fitting.find(({ mac }) => this.verify(mac)) ?? fitting.at(-1) ?? own.at(-1);
    if (hasOutside) this.compare();
  }

  get record(): KeyRecord {
    const { base, earlier, signed, value } = this;
    if (base === earlier) return base;
    const stamp = stampOf({ ...base, ...signed });
    const before = earlier && stampOf(earlier);
    const first = earlier?.first ?? (earlier?.revisions?.includes(NO_REVISION) ? undefined : before);
    const isCertificate = this.key === 'tls.crt' && typeof value === 'string';
    const valid = (stamp === before ? earlier?.valid : undefined) ?? (isCertificate ? validityOf(value) : undefined);
    return { ...base, ...signed, first: first === stamp ? undefined : first, valid };
  }

  /** Takes the values from outside to be new ones. */
  renew(): void {
    const { mac, replaced = [] } = this.earlier ?? {};
    const others = [...replaced, ...(mac ? [mac] : [])].filter((each) => !this.verify(each)).slice(-MAX_REPLACED);
    this.signed = { mac: this.sign(), replaced: others, nonce: randomBytes(8).toString('hex') };
    this.isUnverified = false;
    this.noteAsHeld();
  }

  private compare(): void {
    const { mac, replaced, nonce } = this.earlier ?? {};
    this.signed = { mac, replaced, nonce };
    if (this.supplied === undefined) return;
    const { maker, state } = this.vault;
    if (maker.isToRotate(this.name) && state.historyOf(this.name).length === 0) {
      maker.rotated.add(this.name);
      return this.renew();
    }
    const isSame = mac ? this.verify(mac) : true;
    if (isSame) {
      if (!mac || this.sharedKey()) this.signed = { ...this.signed, mac: this.sign() ?? mac };
      return this.noteAsHeld();
    }
    this.mustNotBeOutdated();
    if (isSame === false || this.sharedKey()) this.renew();
    else this.isUnverified = true;
  }

  /** A clone that has had the current value and goes back to an earlier one does so on purpose. */
  private mustNotBeOutdated(): void {
    const { replaced = [], nonce } = this.earlier ?? {};
    if (!replaced.some((mac) => this.verify(mac)) || this.vault.state.copies.hasHeld(`${nonce}`)) return;
    const names = secretsIn(this.masked).flatMap(({ roots }) => roots.flatMap(({ origin }) => origin?.name ?? []));
    throw new InputError({
      message: `${this.name} would get back a value that someone has replaced`,
      fix: `bring ${names.join(', ') || 'it'} up to date on this machine; to go back: ${rotateCommand(this.name)}`,
    });
  }

  private noteAsHeld(): void {
    const { nonce } = this.signed;
    if (nonce && this.vault.maker.options.secrets === 'make') this.vault.state.copies.hold(nonce);
  }

  /** Undefined if that cannot be told here. */
  private verify(mac: KeyRecord['mac']): boolean | undefined {
    const own = mac && this.macWith(mac[0]);
    return own === undefined ? undefined : own === mac?.[1];
  }

  /** With the key of the recipients or, in a clone without it, with the clone's own. */
  private sign(): KeyRecord['mac'] {
    if (this.vault.maker.options.secrets !== 'make') return undefined;
    const id = this.sharedKey() ?? (this.vault.state.keyring.keyFor([]) as string);
    return [id, this.macWith(id) as string];
  }

  private sharedKey(): string | undefined {
    const { state, maker } = this.vault;
    const id = maker.options.secrets === 'make' ? attempt(() => state.keyFor(this.name)) : undefined;
    return typeof id === 'string' && !isOwnKey(id) ? id : undefined;
  }

  private macWith(id: string): string | undefined {
    const key = this.supplied === undefined ? undefined : this.vault.state.keyring.open(id);
    const macKey = key && Buffer.from(hkdfSync('sha256', key, '', 'mac', 32));
    return macKey && createHmac('sha256', macKey).update(`${this.supplied}`).digest('hex').slice(0, 32);
  }
}
