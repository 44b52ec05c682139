// Leaks on the way in: a secret in a file that git would take, and text of an ignored file on its way to a commit.

import { relative } from 'node:path';
import { formatPath } from '../../base/data';
import type { Finding } from '../../base/errors/finding';
import { gitStatusOf, isInRepository } from '../../base/git';
import type { Workspace } from '../../base/workspace';
import { holdsSecrets, type PlannedFile } from '../../model/files';
import { isSecret, type Resource } from '../../model/object';
import type { DeclaredChart, DeclaredCluster } from '../../model/program';
import { Field } from '../field';
import { Reporter } from '../reporter';
import type { Report } from '../rule';
import { keysOf, secretField } from '../secret-content';
import { isBareCredential, literalsIn, literalsInText } from './literals';

export const PLAIN_SECRET_RULE = 'leak-plain-secret';
export const IGNORED_INPUT_RULE = 'leak-ignored-input';

const AS_SECRET_VALUE =
  "use SecretValue.fromEnv('NAME'), or SecretValue.stored('name') and `argosmith secret set name`";
const IF_COMMITTED = 'if it was ever committed, replace it';
const SCRIPT = /\.[cm]?[jt]s$/;

export function checkInputs(
  { charts, settings }: DeclaredCluster,
  files: readonly PlannedFile[],
  workspace: Workspace,
): Finding[] {
  const reporter = new Reporter(settings.waive);
  const isCleartext = ({ object: { metadata } }: Resource): boolean =>
    settings.cleartextSecrets.includes(`${metadata.namespace}/${metadata.name}`);
  const findings = charts.flatMap((chart) => plainValues(chart, workspace, settings.waive));
  // What helm puts into a Secret is the chart's own text or the user's values.
  for (const { unit } of charts.filter(({ release }) => !release)) {
    const secrets = unit.resources.filter(
      (resource) => isSecret(resource.object) && !resource.sealed && !resource.isPrivate && !isCleartext(resource),
    );
    for (const secret of secrets) checkSecret(Field.of(secret), workspace, reporter.for(PLAIN_SECRET_RULE));
  }

  const report = reporter.for(IGNORED_INPUT_RULE);
  const committed = files.filter((file) => !holdsSecrets(file)).flatMap(({ resources }) => resources);
  for (const resource of committed.filter(({ isPrivate, sealed }) => isPrivate && !sealed)) {
    const fix = 'put that text into a Secret, or into a file that git takes; if it is public, waive this rule';
    report(Field.of(resource), 'holds text of a file that git leaves out, but would be committed', fix);
  }
  return [...findings, ...reporter.findings];
}

function checkSecret(secret: Field, workspace: Workspace, report: Report): void {
  for (const key of keysOf(secret)) {
    const field = secretField(secret, key);
    const text = field.parent?.key === 'data' ? Buffer.from(field.text, 'base64').toString() : field.text;
    const found = isBareCredential(key, text) ? [undefined] : literalsInText(key, text.replace(/\n$/, ''), 'any');
    if (found.length === 0 || !isInRepository(workspace)) continue;
    const file = secret.resource.locate(field.path)?.file ?? '';
    const what = found[0] ? formatPath([found[0]]) : 'a credential';
    if (SCRIPT.test(file)) report(field, `holds ${what} as plain text`, `${AS_SECRET_VALUE}; ${IF_COMMITTED}`);
    else if (gitStatusOf(workspace, file) === 'taken') {
      const fix = `add ${relative(workspace.rootDir, file)} to .gitignore, or take the key out and patch it in as a SecretValue`;
      report(field, `holds ${what}, in a file that git would take`, `${fix}; ${IF_COMMITTED}`);
    }
  }
}

/** Wherever such a value comes from, the chart may put a checksum of it into a committed file. */
function plainValues(
  { release, unit }: DeclaredChart,
  workspace: Workspace,
  waivers: DeclaredCluster['settings']['waive'],
): Finding[] {
  if (!release) return [];
  const literals = literalsIn(release.user.values, 'any');
  if (literals.length === 0 || !isInRepository(workspace)) return [];
  const reporter = new Reporter(waivers);
  if (unit.resources.some(({ object }) => reporter.isWaived(PLAIN_SECRET_RULE, object))) return [];
  return literals.map(({ path, key }) => ({
    severity: 'error',
    rule: PLAIN_SECRET_RULE,
    subject: release.subject,
    place: release.user.locate(path),
    message: `${formatPath(['values', ...path])} holds ${key ? formatPath([key]) : 'a credential'} as plain text`,
    fix: `in \`values\`, ${AS_SECRET_VALUE}; ${IF_COMMITTED}`,
  }));
}
