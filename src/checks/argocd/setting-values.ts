// The values in argocd-cm and argocd-cmd-params-cm. For most that it cannot parse, Argo CD logs a line and takes its
// default.

import { isRecord } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { parseYaml } from '../../base/yaml/read';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Report } from '../rule';
import { checkSecretReferences } from './secret-references';

type Format = readonly [pattern: RegExp, fix: string];

const GO_DURATION = '0|(?:(?:\\d+\\.?\\d*|\\.\\d+)(?:ns|us|µs|ms|s|m|h))+';
const FORMATS = {
  boolean: [/^(?:true|false)$/i, 'use true or false'],
  integer: [/^[-+]?\d+$/, 'use a whole number, without a unit'],
  number: [/^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?$/i, 'use a number'],
  duration: [new RegExp(`^(?:${GO_DURATION}|\\d+d)$`), "give a number and its unit, such as '90s', '3m' or '1h'"],
} satisfies Record<string, Format>;

const oneOf = (...words: string[]): Format => [
  new RegExp(`^(?:${words.join('|').replaceAll('+', '\\+')})$`),
  `use ${words.join(' or ')}`,
];

/** The first entry that matches a key holds for it. */
const SETTING_FORMATS: readonly (readonly [key: RegExp, format: Format])[] = [
  [/^timeout\./, FORMATS.duration],
  [
    /^(?:users\.session\.duration|webhook\.refresh\.jitter)$/,
    [/^\d+[smhd]$/, "give a whole number and one of the units s, m, h and d, such as '90m'"],
  ],
  [/^(?:server\.maxPodLogsToRender|webhook\.(?:maxPayloadSizeMB|refresh\.jitter\.threshold))$/, FORMATS.integer],
  [/^application\.resourceTrackingMethod$/, oneOf('annotation', 'label', 'annotation+label')],
  [/^resource\.respectRBAC$/, oneOf('normal', 'strict')],
  [/^accounts\.[^.]+$/, [/^[\s,]*(?:(?:apiKey|login)\s*(?:,[\s,]*|$))*$/, 'use login, apiKey, or both with a comma']],
  // Go's ParseBool reads these.
  [
    /^(?:admin\.enabled|accounts\..*\.enabled|resource\.customizations\.useOpenLibs\..*|resource\.ignoreResourceUpdatesEnabled|server\.rbac\.disable.*)$/,
    [/^(?:[01tTfF]|true|True|TRUE|false|False|FALSE)$/, 'use true or false'],
  ],
  // These are compared with one of the two words.
  [
    /^(?!resource\.customizations\.|extension\.).*(?:[.a-z][eE]nabled?|\.enforced|\.skip\.verify|\.bannerpermanent|\.anonymizeusers)$/,
    oneOf('true', 'false'),
  ],
];

const YAML_MAPS =
  /^(?:(?:oidc|dex)\.config|extension\.config.*|resource\.compareoptions|resource\.customizations(?:\.ignore(?:Differences|ResourceUpdates)\..*)?)$/;
const YAML_LISTS =
  /^(?:additionalUrls|globalProjects|(?:application|project|resource)\.links|resource\.(?:ex|in)clusions|resource\.customizations\.knownTypeFields\..*)$/;
/** Those in which `$name` stands for a secret. */
const WITH_SECRETS = /^(?:oidc|dex|extension)\.config/;

const OIDC_KEYS = [
  ...'name issuer clientID clientSecret cliClientID requestedScopes requestedIDTokenClaims logoutURL rootCA'.split(' '),
  ...'enableUserInfoGroups userInfoBaseURL userInfoPath userInfoCacheExpiration refreshTokenThreshold'.split(' '),
  ...'enablePKCEAuthentication domainHint azure allowedAudiences skipAudienceCheckWhenTokenHasNoAudience'.split(' '),
];

export function checkParams(data: Field, report: Report): void {
  const { paramTypes } = require('#data/argocd-settings.json') as { paramTypes: Record<string, keyof typeof FORMATS> };
  for (const entry of data.values) {
    if (Object.hasOwn(paramTypes, entry.key)) checkFormat(entry, FORMATS[paramTypes[entry.key]], report);
  }
}

export function checkSettings(inventory: Inventory, data: Field, report: Report): void {
  for (const entry of data.values.filter(({ text }) => text !== '')) {
    const key = String(entry.key);
    const format = SETTING_FORMATS.find(([pattern]) => pattern.test(key))?.[1];
    if (format) checkFormat(entry, format, report);
    const shape = YAML_MAPS.test(key) ? 'map' : YAML_LISTS.test(key) ? 'list' : undefined;
    const value = shape && embeddedYaml(entry, shape, report);
    if (!isRecord(value)) continue;
    if (WITH_SECRETS.test(key)) checkSecretReferences(inventory, entry, value, report);
    if (key === 'oidc.config') checkOidc(entry.child(key, value), entry, report);
    if (key === 'dex.config' && !Array.isArray(value.connectors))
      report(entry, 'has no list `connectors`, so Dex does not start', 'add one, or remove the setting');
  }
}

function checkFormat(entry: Field, [pattern, fix]: Format, report: Report): void {
  if (entry.text !== '' && !pattern.test(entry.text))
    report(entry, `is ${show(entry)}, which Argo CD cannot read`, fix);
}

/** The YAML in a text, if it is of that shape. */
export function embeddedYaml(entry: Field, shape: 'map' | 'list', report: Report): unknown {
  try {
    const value = parseYaml(entry.text, '', { duplicateKeys: true })[0]?.value;
    if (value === undefined || (shape === 'map' ? isRecord(value) : Array.isArray(value))) return value;
    report(entry, `does not hold a ${shape} in YAML, so Argo CD cannot read it`, `write a ${shape}`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [{ place, message, fix = 'correct it' }] = error.findings;
    report(entry, `is not YAML: in its line ${place?.line}, ${message}`, fix);
  }
  return undefined;
}

/** Go reads the keys in any case. */
function checkOidc(config: Field, entry: Field, report: Report): void {
  const find = (keys: readonly string[], key: string): string | undefined =>
    keys.find((other) => other.toLowerCase() === key.toLowerCase());
  for (const key of config.keys.filter((given) => !find(OIDC_KEYS, given)))
    report(entry, `has the key ${key}, which Argo CD ignores`, suggest(key, OIDC_KEYS));
  for (const key of ['issuer', 'clientID'].filter((needed) => !find(config.keys, needed)))
    report(entry, `lacks ${key}, so nobody can sign in`, 'add it');
  for (const key of ['userInfoCacheExpiration', 'refreshTokenThreshold']) {
    const { isSet, text } = config.entry(key);
    if (isSet && !new RegExp(`^(?:${GO_DURATION})$`).test(text))
      report(entry, `has a ${key} that Argo CD cannot read`, FORMATS.duration[1]);
  }
}
