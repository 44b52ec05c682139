// What a file holds.

import { sha256 } from '../base/hash';
import type { StoredSpec } from './stored-spec';

export type Content = string | Buffer | CrdText;

/** The file of a CRD whose spec is stored. It can be compared without reading that. */
export class CrdText {
  /** In bytes. */
  readonly length: number;

  constructor(
    private readonly lead: Buffer,
    private readonly spec: StoredSpec,
  ) {
    this.length = lead.length + spec.yamlLength;
  }

  /** Equal only for the same text. */
  get identity(): string {
    return sha256(this.lead) + this.spec.yamlDigest;
  }

  equals(bytes: Buffer): boolean {
    const { length } = this.lead;
    return this.lead.equals(bytes.subarray(0, length)) && sha256(bytes.subarray(length)) === this.spec.yamlDigest;
  }

  bytes(): Buffer {
    return Buffer.concat([this.lead, this.spec.forms().yaml]);
  }

  toString(): string {
    return this.bytes().toString();
  }
}

export function sizeOf(content: Content): number {
  return typeof content === 'string' ? Buffer.byteLength(content) : content.length;
}

/** Line ends do not count, as git may change them. */
export function isSameText(found: string | Buffer, content: Content): boolean {
  if (typeof content !== 'string' && content.equals(typeof found === 'string' ? Buffer.from(found) : found))
    return true;
  return withLf(String(found)) === withLf(String(content));
}

export function withLf(text: string): string {
  return text.includes('\r') ? text.replaceAll('\r\n', '\n') : text;
}
