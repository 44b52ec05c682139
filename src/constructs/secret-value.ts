import { randomInt } from 'node:crypto';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as v from 'valibot';
import { readTextFile } from '../base/files';
import { Secret, SecretUnavailable, type Fields } from '../model/secret';
import { parseProps, props } from './props/parse';

const ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

export const secretName = v.pipe(
  v.string(),
  v.regex(/^\w[\w./#-]*$/, 'use letters, digits, dots, slashes and hyphens'),
);

const generatedProps = props({
  /**
   * Its name in `argosmith secret`. With a name, it keeps its value when it moves to another Secret.
   * @default the namespace, Secret and key where it lands
   */
  name: v.optional(secretName),
  /** @default 32 */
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

export type GeneratedProps = v.InferInput<typeof generatedProps>;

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
    const secret: SecretValue = new SecretValue(
      (context) =>
        context.remember(name ? [name] : context.sitesOf(secret), { length }, make, { settable: true }).value,
      { kind: 'generated', name },
    );
    return secret;
  }

  /** An environment variable. While it is unset, the Secret files that need it are left out. */
  static fromEnv(name: string): SecretValue {
    parseProps(
      v.custom(
        (input) => typeof input === 'string' && /^[A-Za-z_]\w*$/.test(input),
        'give the name of the variable, not its value',
      ),
      name,
      'SecretValue.fromEnv',
    );
    return new SecretValue(
      () => {
        const value = process.env[name];
        if (value === undefined) throw new SecretUnavailable(`${name} is not set`, `set ${name} and synth again`);
        return value;
      },
      { kind: 'supplied', name },
    );
  }

  /** A text file, with LF line ends; a file of one line loses its line end. While it is missing, the Secret files that need it are left out. */
  static fromFile(path: string): SecretValue {
    parseProps(v.pipe(v.string(), v.nonEmpty('give a path')), path, 'SecretValue.fromFile');
    return new SecretValue(
      (context) => {
        const file = resolve(context.rootDir, path);
        if (!existsSync(file))
          throw new SecretUnavailable(`${path} does not exist`, 'put the file there and synth again');
        return secretText(readTextFile(file));
      },
      { kind: 'supplied', name: path, file: path },
    );
  }

  /** A value in the secret state, put there by `argosmith secret set NAME` or by an import. */
  static stored(name: string): SecretValue {
    parseProps(secretName, name, 'SecretValue.stored');
    return new SecretValue((context) => context.stored(name), { kind: 'stored', name });
  }
}
