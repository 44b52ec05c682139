import * as v from 'valibot';
import { isRecord, type Data } from '../../base/data';
import { Secret } from '../../model/secret';
import { SecretValue } from '../secret-value';
import { props } from './parse';

const LABEL = '[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?';
export const DNS_LABEL = new RegExp(`^${LABEL}$`);
export const DNS_NAME = new RegExp(`^(?=.{1,253}$)${LABEL}(?:\\.${LABEL})*$`);

export const text = v.pipe(v.string(), v.nonEmpty('give it a value'));

export const dnsLabel = v.pipe(
  v.string(),
  v.regex(DNS_LABEL, 'use at most 63 lower-case letters, digits and inner hyphens'),
);

export const objectName = v.pipe(
  v.string(),
  v.regex(DNS_NAME, 'use lower-case letters, digits, and inner hyphens and dots'),
);

export const hostname = v.pipe(
  v.string(),
  v.regex(DNS_NAME, 'use a lower-case host name such as argocd.example.com, without scheme, port or path'),
);

export const count = v.pipe(v.number(), v.integer('use a whole number'), v.minValue(0, 'use 0 or more'));

/** Upstream's own structure, passed on as it is. valibot's `record` would drop keys such as `constructor`. */
export const freeForm = v.custom<Data>(isRecord, 'use an object');

export const stringMap = v.custom<Record<string, string>>(
  (input) => isRecord(input) && Object.values(input).every((value) => typeof value === 'string'),
  'use an object whose values are all strings',
);

export const secretValue = v.custom<SecretValue>(
  (input) => input instanceof Secret,
  "use SecretValue.generated(), SecretValue.fromEnv('NAME') or SecretValue.fromFile('path'), so that it stays out of git",
);

export const repositoryUrl = v.pipe(
  text,
  v.regex(
    /^(?:[a-z][a-z+]*:\/\/|[\w.-]+@[\w.-]+:)\S+$/,
    'use a URL such as https://git.example.com/me/repo.git or git@git.example.com:me/repo.git',
  ),
  v.check(
    (url) => !/^https?:\/\/[^/]*@|:\/\/[^/@]*:[^/@]*@/.test(url),
    'take the credentials out of the URL, which is committed, and give them to ArgoCd as `repositories`',
  ),
);

/** Names objects that this app cannot see, and so has no `labels`. */
export const objectReference = props({
  /** Such as `Secret`. */
  kind: text,
  /** @default every name */
  name: v.optional(text),
  /** @default every namespace */
  namespace: v.optional(text),
  /**
   * The API group, for when two groups have a kind of this name.
   * @default every group
   */
  group: v.optional(v.string()),
});

export const objectSelector = props({
  ...objectReference.entries,
  /** @default every kind */
  kind: v.optional(text),
  /**
   * Labels that the object has, among others.
   * @default any labels
   */
  labels: v.optional(stringMap),
});
