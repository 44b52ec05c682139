import { INTO_A_SECRET, base64Traces, finderOf, type LeakRule } from './scan';

/** A header alone is documentation; a key has a body, perhaps after the headers of an encrypted one. */
const PEM = /-----BEGIN [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----[^]{0,200}?[A-Za-z\d+/]{40}/;
const AGE = /AGE-SECRET-KEY-1[A-Z\d]{58}/;
const ENCODED = ['PRIVATE KEY-----', 'AGE-SECRET-KEY-1'].flatMap(base64Traces);

export const leakPrivateKey: LeakRule = {
  name: 'leak-private-key',
  cause: 'a private key',
  fix: INTO_A_SECRET,
  finder: finderOf(
    ['PRIVATE KEY', 'AGE-SECRET-KEY-', ...ENCODED],
    new RegExp([PEM.source, AGE.source, ...ENCODED.map((trace) => trace.replaceAll('+', '\\+'))].join('|')),
  ),
};
