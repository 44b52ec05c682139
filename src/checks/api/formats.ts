// The forms that Kubernetes gives to names, numbers, paths and addresses.

import { isIPv4, isIPv6 } from 'node:net';
import { parseQuantity } from '../../model/quantity';
import { show, type Field } from '../field';
import type { Constraint } from '../rule';
import { format, pattern, range } from './constraints';

const LABEL = '[a-z0-9](?:[-a-z0-9]*[a-z0-9])?';
/** Unlike in DNS, one label may be longer than 63 characters. */
const SUBDOMAIN = new RegExp(`^(?=.{1,253}$)${LABEL}(?:\\.${LABEL})*$`);
const NAME_PART = /^[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?$/;

export function isSubdomain(text: string): boolean {
  return SUBDOMAIN.test(text);
}

export function isQualifiedName(text: string): boolean {
  const slash = text.indexOf('/');
  return NAME_PART.test(text.slice(slash + 1)) && (slash < 0 || SUBDOMAIN.test(text.slice(0, slash)));
}

export function isBase64(text: string): boolean {
  const joined = text.replace(/[\r\n]/g, '');
  return joined.length % 4 === 0 && /^[A-Za-z0-9+/]*={0,2}$/.test(joined);
}

/** 4 or 6, or 0 for text that is not an address. Kubernetes takes leading zeros, and no zone. */
export function ipFamilyOf(text: string): number {
  if (text.includes(':')) return isIPv6(text) && !text.includes('%') ? 6 : 0;
  return /^\d/.test(text) && isIPv4(text.replace(/\b0+(?=\d)/g, '')) ? 4 : 0;
}

export function isCidr(text: string): boolean {
  const [, address = '', bits] = /^([^/]+)\/(\d+)$/.exec(text) ?? [];
  const family = ipFamilyOf(address);
  return family > 0 && Number(bits) <= (family === 4 ? 32 : 128);
}

/** The number in `5` or `"5%"`. */
export function countOf(field: Field): number {
  return /^\d+%$/.test(field.text) ? Number.parseInt(field.text) : field.number;
}

export const dnsLabel = pattern(
  new RegExp(`^(?=.{1,63}$)${LABEL}$`),
  'use at most 63 lower-case letters, digits and inner hyphens',
);
export const subdomain = format(isSubdomain, 'use at most 253 lower-case letters, digits, and inner hyphens and dots');
export const serviceName = pattern(
  /^[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?$/,
  'use at most 63 lower-case letters, digits and inner hyphens, starting with a letter',
);
export const pathSegment = pattern(/^(?!\.\.?$)[^/%]*$/, 'use a name without / and %');
export const qualifiedName = format(
  isQualifiedName,
  'use at most 63 letters, digits and inner - _ or ., after an optional prefix such as example.com/',
);
export const labelValue = format(
  (text) => text === '' || NAME_PART.test(text),
  'use at most 63 letters, digits and inner - _ or .',
);
export const configKey = pattern(/^(?!\.$|\.\.)[-\w.]{1,253}$/, 'use at most 253 letters, digits, - _ and .');
export const relativePath = pattern(/^(?!\/)(?!(?:.*\/)?\.\.(?:\/|$))/s, 'use a relative path without ..');
export const ipAddress = format((text) => ipFamilyOf(text) > 0, 'use an IP address, such as 192.0.2.1');
export const cidr = format(isCidr, 'use an address range, such as 192.0.2.0/24');
export const portName = pattern(
  /^(?=.{1,15}$)(?=.*[a-z])[a-z0-9]+(?:-[a-z0-9]+)*$/,
  'use a port number without quotes, or a name of at most 15 lower-case letters, digits and inner hyphens',
);
export const port = range(1, 65535);
/** Where zero stands for unset. */
export const optionalPort = range(0, 65535);
export const notNegative = range(0);
export const positive = range(1);

export const portOrName: Constraint = (field, report) =>
  (typeof field.value === 'string' ? portName : port)(field, report);

export const quantityNotNegative: Constraint = (field, report) => {
  if (parseQuantity(field.value) < 0) report(field, `cannot be ${show(field)}`, 'use 0 or more');
};

export const quantityPositive: Constraint = (field, report) => {
  if (parseQuantity(field.value) <= 0) report(field, `cannot be ${show(field)}`, 'use more than 0');
};

export const countOrPercent: Constraint = (field, report) => {
  if (typeof field.value === 'string' ? Number.isNaN(countOf(field)) : field.number < 0)
    report(field, `cannot be ${show(field)}`, 'use a number without quotes, or a percentage such as "25%"');
};

export const atMostAll: Constraint = (field, report) => {
  if (typeof field.value === 'string' && countOf(field) > 100)
    report(field, `cannot be ${show(field)}`, 'use at most 100%');
};
