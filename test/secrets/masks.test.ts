import { createHash } from 'node:crypto';
import { GitOpsApp, SecretValue } from 'argosmith';
import { compareSync } from 'bcryptjs';
import fc from 'fast-check';
import { REPO_PROPS, chartOf, decoded, secret, synth } from '../support/app';
import { readTree, tempFolder } from '../support/files';
import { testWith } from '../support/programs';
import { failure, program, repositoryOf } from './support';

afterEach(() => delete process.env.TEST_VALUE);

/** `make` runs after the app was made, as main.ts would. */
function synthContent(make, rootDir = tempFolder()) {
  const app = new GitOpsApp({ ...REPO_PROPS, rootDir });
  chartOf(app, 'demo', [secret('a', make())]);
  const result = synth(app);
  const found = result.find('Secret', 'a');
  return { ...result, content: found && decoded(found) };
}

test('any value comes through each encoding as it would without a mask', () => {
  const root = tempFolder();
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(...'"\\/%<>$&\n '), fc.string({ unit: 'grapheme' })) });
  const property = fc.property(text, (given) => {
    const value = (process.env.TEST_VALUE = `${given.replaceAll('\0', '')}-Zq81`);
    const mask = SecretValue.fromEnv('TEST_VALUE');
    const { content } = synthContent(
      () => ({
        url: `postgres://app:${mask.urlEncoded()}@db`,
        component: encodeURIComponent(JSON.stringify([`${mask}`])),
        base64: mask.base64(),
        json: JSON.stringify({ direct: mask, inText: `a ${mask}`, nested: JSON.stringify({ mask }) }),
        roundTrip: JSON.parse(JSON.stringify({ mask })).mask,
      }),
      root,
    );
    expect(decodeURIComponent(new URL(content.url).password)).toBe(value);
    expect(JSON.parse(decodeURIComponent(content.component))).toEqual([value]);
    expect(Buffer.from(content.base64, 'base64').toString()).toBe(value);
    expect(JSON.parse(content.json)).toEqual({
      direct: value,
      inText: `a ${value}`,
      nested: JSON.stringify({ mask: value }),
    });
    expect(content.roundTrip).toBe(value);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a bcrypt hash stays for as long as its password', () => {
  const root = tempFolder();
  const hashOf = (password) => {
    process.env.TEST_VALUE = password;
    return synthContent(() => ({ hash: SecretValue.fromEnv('TEST_VALUE').bcrypt() }), root).content.hash;
  };
  const first = hashOf('first-passw0rd');
  expect([compareSync('first-passw0rd', first), hashOf('first-passw0rd')]).toEqual([true, first]);
  expect(compareSync('second-passw0rd', hashOf('second-passw0rd'))).toBe(true);
  expect(() => hashOf('x'.repeat(73))).toThrow(/longer than the 72 bytes/);
});

test('text that looks like a mask stays text', () => {
  const texts = { old: '<argosmith-secret:0>', guess: `<argosmith-secret:${'0'.repeat(24)}-0\\/>` };
  expect(synthContent(() => ({ ...texts, real: SecretValue.generated() })).content).toMatchObject(texts);
});

test.each([
  ['hashed', (mask) => createHash('sha1').update(`${mask}`).digest('hex')],
  ['hashed as JSON', (mask) => createHash('sha1').update(JSON.stringify({ mask })).digest('hex')],
  ['cut', (mask) => String(mask).slice(0, 8)],
  ['in hex', (mask) => Buffer.from(`${mask}`).toString('hex')],
])('a mask that is %s is an error at its line, even where another arrives', (_how, bend) => {
  const make = (mask = SecretValue.generated()) => ({ plain: `${mask}`, bent: bend(mask) });
  expect(() => synthContent(make)).toThrow(/masks\.test\.ts:\d+: the mask of a SecretValue was made here/);
});

test.each([
  ['in upper case', (mask) => `${mask}`.toUpperCase()],
  ['escaped for HTML', (mask) => `${mask}`.replace('<', '&lt;')],
  ['through encodeURI', (mask) => encodeURI(`${mask}`)],
])('a mask %s is an error', (_how, bend) => {
  expect(() => synthContent(() => ({ bent: bend(SecretValue.generated()) }))).toThrow(/was encoded or changed/);
});

describe('fromCommand', () => {
  const node = (code, ...args) => SecretValue.fromCommand([process.execPath, '-e', code, ...args]);

  test('runs without a shell, and loses the end of its line', () => {
    const { content } = synthContent(() => ({ value: node('console.log(process.argv[1])', '$HOME; echo *') }));
    expect(content).toEqual({ value: '$HOME; echo *' });
  });

  test.each([
    [() => node('console.log(6 * 7e6); console.error(6 * 7e6); process.exit(3)'), 'ended with status 3'],
    [() => SecretValue.fromCommand(['no-such-program']), 'no-such-program could not run (ENOENT)'],
  ])('fails like an unset variable, and shows none of its output', (make, message) => {
    const { content, warnings } = synthContent(() => ({ value: make() }));
    expect([content, warnings.join()]).toEqual([
      undefined,
      expect.stringContaining(`${message}, so this run left out`),
    ]);
    expect(warnings.join()).not.toContain('42000000');
  });
});

test('nothing committed lets a guess at a supplied value be tested', () => {
  process.env.TEST_VALUE = 'guessable-1';
  const make = () => ({ supplied: SecretValue.fromEnv('TEST_VALUE'), password: process.env.TEST_VALUE });
  const committed = () => {
    const root = tempFolder();
    synthContent(make, root);
    return readTree(`${root}/argosmith.secrets`)['records/secret_demo_a.jsonl'];
  };
  const [first, again] = [committed(), committed()];
  process.env.TEST_VALUE = 'guessable-2';
  // Only the MACs differ, as they do for the same value under another key.
  const withoutMacs = (text) => text.replace(/"mac":\[.*?\]/g, '');
  expect(first).not.toBe(again);
  expect(withoutMacs(committed())).toBe(withoutMacs(first));
});

testWith(['git'], 'a file with a secret that git would take stops synth and check', () => {
  const project = repositoryOf({
    ...program("secret('api', { token: SecretValue.fromFile('token.txt').base64() });"),
    'token.txt': 'a-t0ken-value',
  });
  for (const command of ['synth', 'check'])
    expect(project.cli([command])).toMatchObject(
      failure(1, 'token.txt  this file holds a secret, and git would take it'),
    );
  project.write({ '.gitignore': 'node_modules\ntoken.txt\n' });
  project.synth();
  expect(project.local('api')).toEqual({ token: btoa('a-t0ken-value') });
});
