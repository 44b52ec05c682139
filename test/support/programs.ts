import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** Fetched from upstream by hand, so a test that needs one skips without it, in CI too. */
const UPSTREAM = /^ARGOSMITH_(?!HELM3$|PACKAGING$)/;

export function findProgram(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));
}

/**
 * `describe` for tests that need programs on PATH or ARGOSMITH_* variables. Without one they skip and say which;
 * under ARGOSMITH_REQUIRE_PROGRAMS a missing program fails instead.
 */
export function describeWith(needs, title, body) {
  const missing = needs.filter((need) => (need.startsWith('ARGOSMITH_') ? !process.env[need] : !findProgram(need)));
  if (missing.length === 0) return describe(title, body);
  const reason = `${title}: needs ${missing.join(', ')}`;
  if (process.env.ARGOSMITH_REQUIRE_PROGRAMS && missing.some((need) => !UPSTREAM.test(need))) {
    return describe(title, () => test('has its programs', () => expect(missing).toEqual([])));
  }
  appendFileSync(join(process.env.ARGOSMITH_TEST_ROOT, 'skipped'), `skipped  ${reason}\n`);
  return describe['skip'](reason, body);
}

/** The same for one test. */
export function testWith(needs, title, body, timeout) {
  describeWith(needs, title, () => test(`with ${needs.join(', ')}`, body, timeout));
}

/** A folder of ARGOSMITH_CHARTS, such as argo-cd-10.1.1 or argo-workflows. */
export function upstreamChart(name) {
  return join(process.env.ARGOSMITH_CHARTS ?? '', name);
}

export function run(command, args, options = {}) {
  const result = spawnSync(command, args, {
    encoding: 'utf8',
    maxBuffer: Infinity,
    ...options,
    env: { ...process.env, ...options.env },
  });
  if (result.error) throw result.error;
  return { status: result.status, stdout: result.stdout, stderr: result.stderr, output: result.stdout + result.stderr };
}

/** Runs a program that must succeed, and gives its standard output. */
export function mustRun(command, args, options = {}) {
  const result = run(command, args, options);
  if (result.status !== 0)
    throw new Error(`${command} ${args.join(' ')} exited with ${result.status}\n${result.output}`);
  return result.stdout;
}
