import { isRecord } from '../../base/data';
import type { Field } from '../field';
import type { ApiRule, Constraint } from '../rule';
import { keysOf, secretField, secretText } from '../secret-content';
import { at, is, keys, refuse, when } from './constraints';
import { configKey } from './formats';

const MAX_BYTES = 1024 * 1024;

/** `encoded` names the map whose values are base64. */
function sizeLimit(plain: string, encoded: string): Constraint {
  return (root, report) => {
    const sizeOf = (name: string, encoding: BufferEncoding): number =>
      root.entry(name).values.reduce((sum, { text }) => sum + Buffer.byteLength(text, encoding), 0);
    const size = sizeOf(plain, 'utf8') + sizeOf(encoded, 'base64');
    if (size > MAX_BYTES)
      report(
        root,
        `holds ${size} bytes, above the limit of ${MAX_BYTES}`,
        'split it, or keep the content in a volume or an image',
      );
  };
}

function needsKey(...options: string[]): Constraint {
  return (secret, report) => {
    if (!options.some((key) => keysOf(secret).includes(key)))
      report(
        secretField(secret, options[0]),
        'is missing',
        `a Secret of type ${secret.get('type').text} needs ${options.join(' or ')}`,
      );
  };
}

function holdsJson(key: string): Constraint {
  return (secret, report) => {
    const text = secretText(secret, key);
    try {
      if (text === undefined || isRecord(JSON.parse(text) ?? {})) return;
    } catch {
      // Reported below, without the parser's message, which quotes the text.
    }
    report(secretField(secret, key), 'is not a JSON object', 'use the content of a Docker configuration file');
  };
}

const ACCOUNT_ANNOTATION = 'kubernetes.io/service-account.name';

/** The field in which a token Secret names its ServiceAccount. */
export function tokenAccountOf(secret: Field): Field | undefined {
  return secret.get('type').text === 'kubernetes.io/service-account-token'
    ? secret.get('metadata.annotations').entry(ACCOUNT_ANNOTATION)
    : undefined;
}

/** ConfigMaps and Secrets. */
export const invalidConfig: ApiRule = {
  name: 'invalid-config',
  types: {
    ConfigMap: [
      at('data binaryData', keys(configKey)),
      at(
        'binaryData.*',
        refuse(
          (entry) => entry.parent?.parent?.get('data').entry(String(entry.key)).value !== undefined,
          '',
          'is also a key of data',
          'remove one of them',
        ),
      ),
      sizeLimit('data', 'binaryData'),
    ],
    Secret: [
      at('data stringData', keys(configKey)),
      sizeLimit('stringData', 'data'),
      when(is('type', 'kubernetes.io/tls'), needsKey('tls.crt'), needsKey('tls.key')),
      when(is('type', 'kubernetes.io/basic-auth'), needsKey('username', 'password')),
      when(is('type', 'kubernetes.io/ssh-auth'), needsKey('ssh-privatekey'), (secret, report) => {
        if (secretText(secret, 'ssh-privatekey') === '')
          report(secretField(secret, 'ssh-privatekey'), 'is empty', 'give it the key');
      }),
      when(is('type', 'kubernetes.io/dockerconfigjson'), needsKey('.dockerconfigjson'), holdsJson('.dockerconfigjson')),
      when(is('type', 'kubernetes.io/dockercfg'), needsKey('.dockercfg'), holdsJson('.dockercfg')),
      (secret, report) => {
        const account = tokenAccountOf(secret);
        if (account?.isBlank) report(account, 'is missing', 'name the ServiceAccount that the token is for');
      },
    ],
  },
};
