// Blocks of IP addresses as intervals. The API server accepts any text here, and Cilium objects only in a pool's
// status.

import type { CiliumLoadBalancerIPPoolSpecBlocks as Block } from '../../imports/cilium.io';

export interface Interval {
  readonly bits: 32 | 128;
  readonly first: bigint;
  readonly last: bigint;
  /** How the user knows it. */
  readonly label: string;
}

export type Refuse = (message: string, fix: string) => never;

export function intervalOf({ cidr, start = '', stop = start }: Block, label: string, refuse: Refuse): Interval {
  if (cidr === undefined) {
    const [first, last] = [parseAddress(start, refuse), parseAddress(stop, refuse)];
    if (first.bits !== last.bits)
      refuse(`mixes IPv4 and IPv6, from ${start} to ${stop}`, 'give each family a block of its own');
    if (first.value > last.value) refuse(`ends before it starts, from ${start} to ${stop}`, 'swap start and stop');
    return { bits: first.bits, first: first.value, last: last.value, label: `${start} to ${stop} of ${label}` };
  }

  const [, address, length] =
    /^([^/]*)\/(0|[1-9]\d*)$/.exec(cidr) ??
    refuse(`has ${JSON.stringify(cidr)}, which is not a CIDR`, 'use a form such as 192.0.2.0/28 or 2001:db8::/64');
  const { bits, value } = parseAddress(address, refuse);
  if (Number(length) > bits) refuse(`has a prefix longer than its address, in ${cidr}`, `use at most /${bits}`);
  const hostMask = (1n << BigInt(bits - Number(length))) - 1n;
  if (value & hostMask)
    refuse(
      `has ${cidr}, which would hand out addresses below ${address} too`,
      'start it at its network address, or use start and stop',
    );
  return { bits, first: value, last: value | hostMask, label: `${cidr} of ${label}` };
}

/** Two of the intervals that share an address, if any do. */
export function findOverlap(intervals: readonly Interval[]): [Interval, Interval] | undefined {
  const sorted = intervals.toSorted((a, b) => a.bits - b.bits || Number(a.first - b.first));
  const index = sorted.findIndex(
    (next, at) => at > 0 && next.bits === sorted[at - 1].bits && next.first <= sorted[at - 1].last,
  );
  return index < 0 ? undefined : [sorted[index - 1], sorted[index]];
}

function parseAddress(text: string, refuse: Refuse): { bits: 32 | 128; value: bigint } {
  const { isIP } = require('node:net') as typeof import('node:net');
  const ipaddr = require('ipaddr.js') as typeof import('ipaddr.js');
  // ipaddr.js alone would also take forms that Go refuses, such as 010.0.0.1.
  if (!isIP(text) || text.includes('%'))
    refuse(`has ${JSON.stringify(text)}, which is not an IP address`, 'use a form such as 192.0.2.10 or 2001:db8::10');
  const address = ipaddr.parse(text);
  if (address.range() === 'ipv4Mapped') refuse(`has ${text}, an IPv4 address in IPv6 form`, 'write it as IPv4');
  return {
    bits: address.kind() === 'ipv4' ? 32 : 128,
    value: address.toByteArray().reduce((value, byte) => (value << 8n) | BigInt(byte), 0n),
  };
}
