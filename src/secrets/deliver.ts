// One Secret on its way to the cluster. Every delivery starts from the same record, and differs only in what it
// encrypts.

import { compareText } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { toJsonText } from '../base/json';
import type { Workspace } from '../base/workspace';
import type { DeliveredSecret, PlannedFile } from '../model/files';
import { describe, type KubeObject } from '../model/object';
import { SecretUnavailable, type Secret } from '../model/secret';
import type { ArgoCdInstall } from '../model/units';
import { absenceOf, type SecretResource } from './absent';
import { expiryOf } from './certificate';
import { bytesOf, contentOf, secretsIn, withContent } from './content';
import { rotateCommand } from './maker';
import { digestOf, stampOf, type Cipher, type SecretRecord } from './record';
import { seal, sealedSecretOf } from './seal';
import { encryptContent, withEncryptedContent } from './sops';
import { KeyStamp } from './stamps';
import { attempt, orThrow, type Vault } from './vault';

export interface DeliveryContext {
  readonly vault: Vault;
  readonly workspace: Workspace;
  readonly argocd?: ArgoCdInstall;
}

/** The keys that are encrypted together. */
interface Slot {
  readonly slot: string;
  readonly stamps: readonly KeyStamp[];
}

export class Delivery implements DeliveredSecret {
  readonly object: KubeObject;
  readonly record: SecretRecord;
  /** Why its file is left out here, or holds earlier content. */
  readonly lacking?: SecretUnavailable;
  /** Why what is committed falls short of main.ts, for everyone. */
  readonly pending?: SecretUnavailable;
  private readonly resource: SecretResource;
  private readonly stamps: readonly KeyStamp[];

  constructor(
    readonly file: PlannedFile,
    private readonly earlier: SecretRecord | undefined,
    private readonly context: DeliveryContext,
  ) {
    const { vault } = context;
    [this.resource] = file.resources;
    this.object = this.resource.object;
    this.stamps = [...contentOf(this.object)]
      .sort(([a], [b]) => compareText(a, b))
      .map(([key, masked]) => new KeyStamp(this.resource, key, masked, earlier?.keys ?? [], vault));

    const encrypted = file.form === 'local' ? [] : attempt(() => this.encrypt());
    const isBehind = encrypted instanceof SecretUnavailable;
    const missing = this.stamps.map(({ value }) => value).find((value) => value instanceof SecretUnavailable);
    this.lacking = isBehind ? encrypted : file.form === 'local' ? missing : undefined;
    this.pending = isBehind ? encrypted : this.stamps.find(({ unmade }) => unmade)?.unmade;

    const keys = this.stamps.map(({ record }) => record);
    const changed = keys.filter(({ first }) => first !== undefined).map(stampOf);
    const change = this.pending ? earlier?.head.change : changed.length > 0 ? digestOf(changed) : undefined;
    this.record = {
      head: {
        cluster: vault.uses.cluster,
        form: file.form,
        secret: this.outline(),
        source: this.resource.source,
        change,
      },
      keys,
      ciphers: isBehind ? (earlier?.ciphers ?? []).filter(({ form }) => form === file.form) : encrypted,
    };
  }

  /** The object for its file. Undefined if that cannot be made here. */
  get delivered(): KubeObject | undefined {
    const { ciphers } = this.record;
    if (this.file.form === 'local') return this.lacking ? undefined : withContent(this.object, valuesOf(this.stamps));
    if (this.lacking && ciphers.length === 0) return undefined;
    return this.file.form === 'sops'
      ? withEncryptedContent(this.object, ciphers[0].cipher)
      : sealedSecretOf(this.object, new Map(ciphers.map(({ slot, cipher }) => [slot, cipher])));
  }

  /** Changes with anything in the Secret. */
  get digest(): string {
    return digestOf([this.record.head.secret, this.record.keys.map((line) => [line.key, stampOf(line)])]);
  }

  findings(): Finding[] {
    const absence = this.lacking ? undefined : absenceOf(this.resource);
    const unverified = this.stamps.filter(({ isUnverified }) => isUnverified && this.file.form !== 'local');
    return [
      ...this.expiries(),
      ...(absence ? [this.finding('note', `${absence.reason}, so it stays as it is`, absence.fix)] : []),
      ...unverified.map(({ key, name }) => {
        const message = `without the key, a change to ${key} cannot be seen, so it stays as it was encrypted`;
        return this.finding('note', message, `if it has changed: ${rotateCommand(name)}`);
      }),
    ];
  }

  /** An expired certificate is an error only in a check, since it takes a synth to replace it. */
  faults(): Finding[] {
    const { pending } = this;
    const isExpired = this.record.keys.some(({ valid }) => valid && Date.parse(valid[1]) < Date.now());
    const fix = 'run argosmith synth where the key and its values are at hand, and commit the result';
    return [
      ...(isExpired ? this.expiries().map((finding): Finding => ({ ...finding, severity: 'error' })) : []),
      ...(pending ? [this.finding('error', 'has a value that is yet to be made or encrypted', fix)] : []),
    ];
  }

  values(): Map<string, string | undefined> {
    return new Map(this.stamps.map(({ key, value }) => [key, typeof value === 'string' ? value : undefined]));
  }

  isForeign(key: string, live: string): boolean {
    const masked = this.stamps.find((stamp) => stamp.key === key)?.masked ?? '';
    const past = secretsIn(masked).map((secret) => this.context.vault.pastValuesOf(secret));
    return past.some(Boolean) && !past.some((values) => values?.some((value) => live.includes(bytesOf(value))));
  }

  private expiries(): Finding[] {
    return this.record.keys.flatMap(({ valid }, index) => {
      const message = valid && expiryOf(valid);
      if (!message) return [];
      const made = secretsIn(this.stamps[index].masked).find(({ source }) => source.kind === 'made');
      const [name] = made ? this.context.vault.uses.namesOf(made) : [];
      return [this.finding('warning', message, name ? `renew it with: ${rotateCommand(name)}` : 'renew it')];
    });
  }

  private finding(severity: Finding['severity'], message: string, fix: string): Finding {
    return { severity, subject: describe(this.object), place: this.resource.locate(), message, fix };
  }

  /** Of a local Secret from an ignored file, only the name and type are committed. */
  private outline(): SecretRecord['head']['secret'] {
    const { metadata, type, immutable } = this.object;
    const { name, namespace } = metadata;
    const isHidden = this.resource.isPrivate && this.file.form === 'local';
    const outline = { metadata: isHidden ? { name, namespace } : metadata, type, immutable };
    return JSON.parse(toJsonText(outline)) as SecretRecord['head']['secret'];
  }

  /**
   * Encrypting gives other bytes each time, so only what has changed is encrypted again, and all of that or nothing.
   */
  private encrypt(): Cipher[] {
    const { form } = this.file;
    const { vault, argocd, workspace } = this.context;
    const isSops = form === 'sops';
    const target = (isSops ? argocd?.sops?.recipient : argocd?.sealing?.certificate) as Secret | string;
    const recipient = typeof target === 'string' ? target : vault.reveal(target);
    const slots: Slot[] = isSops
      ? [{ slot: '', stamps: this.stamps }]
      : this.stamps.map((stamp) => ({ slot: stamp.key, stamps: [stamp] }));
    const digest = ({ stamps }: Slot): string =>
      digestOf([recipient, ...stamps.map(({ key, record }) => [key, stampOf(record)])]);

    const kept = new Map(this.earlier?.ciphers.map((cipher) => [cipher.of, cipher]));
    const stale = slots.filter((slot) => !kept.has(digest(slot))).flatMap(({ stamps }) => stamps);
    valuesOf(stale);
    if (stale.length > 0 && vault.maker.options.secrets === 'skip')
      throw new SecretUnavailable('its content has not been encrypted', 'run argosmith synth');
    for (const stamp of stale) if (stamp.isUnverified) stamp.renew();

    const encrypt = (values: Map<string, string>): string =>
      isSops
        ? encryptContent(withContent(this.object, values), recipient, workspace)
        : seal(Buffer.from([...values.values()][0], 'latin1'), this.object, recipient);
    return slots.map((each) => {
      const of = digest(each);
      return kept.get(of) ?? { slot: each.slot, form, of, cipher: encrypt(valuesOf(each.stamps)) };
    });
  }
}

/** Throws SecretUnavailable unless all are at hand. */
function valuesOf(stamps: readonly KeyStamp[]): Map<string, string> {
  return new Map(stamps.map(({ key, value }) => [key, orThrow(value)]));
}
