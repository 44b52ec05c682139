import { isIPv4, isIPv6 } from 'node:net';

/** As Node's `isIP`, which on a host name would first spend milliseconds compiling its expression for IPv6. */
export function isAddress(text: string): boolean {
  return text.includes(':') ? isIPv6(text) : isIPv4(text);
}
