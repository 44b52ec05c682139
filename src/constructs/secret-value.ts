import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as v from 'valibot';
import { MAX_FILE_BYTES, decodeText, errorCode, readTextFile } from '../base/files';
import { shellWord } from '../base/terminal';
import { Secret, SecretUnavailable, URL_ENCODING, type Fields } from '../model/secret';
import { parseProps, props } from './props/parse';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

export const secretName = v.pipe(
  v.string(),
  v.regex(/^\w[\w./#-]*$/, 'use letters, digits, dots, slashes and hyphens'),
);
const someText = v.pipe(v.string(), v.nonEmpty('give some text'));

const generatedProps = props({
  /**
   * Its name in `argosmith secret`. With a name, it keeps its value when it moves to another Secret.
   * @default the namespace, Secret and key where it lands
   */
  name: v.optional(secretName),
  /**
   * How many letters and digits. To change it later, rotate the secret.
   * @default 32
   */
  length: v.optional(
    v.pipe(
      v.number(),
      v.integer('use a whole number'),
      v.minValue(8, 'use 8 or more'),
      v.maxValue(4096, 'use 4096 or less'),
    ),
    32,
  ),
});

const externalProps = props({
  /** The store of External Secrets that has the value. */
  store: props({
    /** Its `metadata.name`. */
    name: someText,
    /**
     * A `SecretStore` must be in the namespace of the Secret.
     * @default 'SecretStore'
     */
    kind: v.optional(v.picklist(['SecretStore', 'ClusterSecretStore']), 'SecretStore'),
  }),
  /** The name of the secret in the store. */
  key: someText,
  /**
   * One field of that secret.
   * @default all of it
   */
  property: v.optional(someText),
  /**
   * Its version, where the store has versions.
   * @default the newest
   */
  version: v.optional(someText),
});

export type GeneratedProps = v.InferInput<typeof generatedProps>;
export type ExternalProps = v.InferInput<typeof externalProps>;

/** Text with LF line ends. A single line loses its line end, which an editor or `echo` added. */
export function secretText(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/^([^\n]*)\n+$/, '$1');
}

/**
 * A value that can only end up inside a Secret. It prints as a mask. Where a string is needed,
 * as in a cdk8s-plus Secret, pass that mask (`${secret}`): the value takes its place in the Secret's file.
 */
export class SecretValue extends Secret {
  /** Random letters and digits, made once and remembered. */
  static generated(options: GeneratedProps = {}): SecretValue {
    const { name, length } = parseProps(generatedProps, options, 'SecretValue.generated');
    const make = (): Fields => ({ value: Array.from({ length }, () => ALPHABET[randomInt(ALPHABET.length)]).join('') });
    const recipe = { kind: 'generated', name, inputs: { length }, make } as const;
    return new SecretValue({ kind: 'made', recipe, field: 'value' });
  }

  /** An environment variable. While it is unset, the Secrets that need it stay as they were. */
  static fromEnv(name: string): SecretValue {
    const isName = (input: unknown): boolean => typeof input === 'string' && /^[A-Za-z_]\w*$/.test(input);
    parseProps(v.custom(isName, 'give the name of the variable, not its value'), name, 'SecretValue.fromEnv');
    const read = (): string => {
      const value = process.env[name];
      if (value === undefined) throw new SecretUnavailable(`${name} is not set`, `set ${name} and synth again`);
      return value;
    };
    return new SecretValue({ kind: 'supplied', name, read });
  }

  /**
   * A text file that git ignores, with LF line ends. One line loses its line end. A missing file is as an unset
   * variable.
   */
  static fromFile(path: string): SecretValue {
    parseProps(v.pipe(v.string(), v.nonEmpty('give a path')), path, 'SecretValue.fromFile');
    const read = (rootDir: string): string => {
      const file = resolve(rootDir, path);
      if (!existsSync(file))
        throw new SecretUnavailable(`${path} does not exist`, 'put the file there and synth again');
      return secretText(readTextFile(file));
    };
    return new SecretValue({ kind: 'supplied', name: path, file: path, read });
  }

  /**
   * What a program prints, such as `['op', 'read', 'op://lab/db/password']`. It runs in the project's folder, without
   * a shell, and its output is read like a file. A failure is as an unset variable.
   */
  static fromCommand(command: readonly string[]): SecretValue {
    const words = v.tupleWithRest([someText], v.string(), "give the program and its arguments, as in ['pass', 'db']");
    const [program, ...args] = parseProps(words, command, 'SecretValue.fromCommand');
    const name = command.map(shellWord).join(' ');
    const read = (cwd: string): string => {
      const { status, signal, stdout, error } = spawnSync(program, args, { cwd, maxBuffer: MAX_FILE_BYTES });
      if (status === 0 && !error) return secretText(decodeText(stdout, `the output of ${program}`));
      const cause = error ? `could not run (${errorCode(error)})` : `ended with ${signal ?? `status ${status}`}`;
      throw new SecretUnavailable(`${program} ${cause}`, `see why by running it yourself: ${name}`);
    };
    return new SecretValue({ kind: 'supplied', name, read });
  }

  /** A value in the secret state, put there by `argosmith secret set NAME` or by an import. */
  static stored(name: string): SecretValue {
    return new SecretValue({ kind: 'stored', name: parseProps(secretName, name, 'SecretValue.stored') });
  }

  /** A value that External Secrets fetches in the cluster. A Secret that holds one becomes an ExternalSecret. */
  static external(options: ExternalProps): SecretValue {
    return new SecretValue({ kind: 'external', reference: parseProps(externalProps, options, 'SecretValue.external') });
  }

  /** The value for any part of a URL, such as its password. */
  urlEncoded(): SecretValue {
    return SecretValue.derived([this], URL_ENCODING);
  }

  /** The value in base64, for text that wants it so. A Secret's `data` needs no such step. */
  base64(): SecretValue {
    return SecretValue.derived([this], {
      label: 'base64',
      compute: ([value]) => Buffer.from(value).toString('base64'),
      template: ([value]) => `(${value} | b64enc)`,
    });
  }

  /** Its bcrypt hash, as for an htpasswd file. The hash is remembered for as long as the value stays. */
  bcrypt(): SecretValue {
    return new SecretValue({ kind: 'hash', from: [this], field: 'hash' });
  }
}
