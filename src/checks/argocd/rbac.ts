import { closest, suggest } from '../../base/errors/suggest';
import { show, type Field } from '../field';
import type { Report, Rule } from '../rule';
import { settingsIn } from './applications';
import { embeddedYaml } from './setting-values';

const CRUD = ['get', 'create', 'update', 'delete'];
/** What can be done to each resource. An application's `update`, `delete` and `action` may have more after a slash. */
const ACTIONS = new Map([
  ['applications', [...CRUD, 'sync', 'override', 'action']],
  ...'applicationsets clusters projects repositories write-repositories accounts certificates gpgkeys'
    .split(' ')
    .map((resource) => [resource, CRUD] as [string, string[]]),
  ['logs', ['get']],
  ['exec', ['create']],
  ['extensions', ['invoke']],
]);
const IN_PROJECT = new Set(['applications', 'applicationsets', 'logs', 'exec']);
/** Argo CD defines the first three. The last is the usual name for no rights. */
const KNOWN_SUBJECTS = ['role:admin', 'role:readonly', 'admin', 'role:none'];
const FORMS = "write 'g, GROUP, ROLE' or 'p, ROLE, RESOURCE, ACTION, OBJECT, allow'";

/** A field as Go's CSV reader takes it: spaces before it are dropped, and those after it stay. */
const FIELD = /\s*(?:"((?:[^"]|"")*)"|([^",\s][^",]*|))(,|$)/y;

type Problem = readonly [cause: string, fix: string, severity?: 'warning'];

/** One malformed line stops the server from starting, and one that names nothing grants nothing. */
export const argocdRbac: Rule = {
  name: 'argocd-rbac',
  check(inventory, report) {
    const configMaps = inventory.all('ConfigMap').filter(({ resource }) => !resource.sealed);
    for (const data of settingsIn(configMaps, 'argocd-rbac-cm')) checkRbac(data, report);
  },
};

function checkRbac(data: Field, report: Report): void {
  const lines = data.values
    .filter(({ key }) => /^policy\.(?:.+\.)?csv$/.test(String(key)))
    .flatMap((entry) => entry.text.split('\n').map((line) => ({ entry, line: line.trim() })))
    .filter(({ line }) => line !== '' && !line.startsWith('#'))
    .map((one) => ({ ...one, fields: fieldsOf(one.line) }));
  const subjects = new Set([...KNOWN_SUBJECTS, ...lines.flatMap(({ fields }) => fields?.[1] ?? [])]);
  const mode = data.entry('policy.matchMode');
  for (const { entry, line, fields } of lines) {
    const [cause, fix = '', severity] = problemOf(fields, subjects, mode.text === 'regex') ?? [];
    if (cause) report(entry, `has the line ${JSON.stringify(line)}, ${cause}`, fix, severity);
  }

  // A role that nothing defines is a common way to give no rights by default, so only a near miss is reported.
  const role = data.entry('policy.default');
  const meant = role.text && likelyRole(role.text, subjects);
  if (meant) report(role, `is ${show(role)}, which is no role`, `did you mean ${meant}?`);
  if (!['', 'glob', 'regex'].includes(mode.text))
    report(mode, `is ${show(mode)}, which Argo CD takes for glob`, 'use glob or regex');
  if (data.entry('scopes').text) embeddedYaml(data.entry('scopes'), 'list', report);
}

/** Undefined if the line is not CSV. */
function fieldsOf(line: string): string[] | undefined {
  const fields: string[] = [];
  const reader = new RegExp(FIELD);
  for (let match = reader.exec(line); match; match = reader.exec(line)) {
    const [, quoted, plain, end] = match;
    fields.push(plain ?? quoted.replaceAll('""', '"'));
    if (end === '') return fields;
  }
  return undefined;
}

function problemOf(fields: string[] | undefined, subjects: Set<string>, isRegex: boolean): Problem | undefined {
  const [kind, ...rest] = fields ?? [];
  if (!(kind === 'g' && rest.length === 2) && !(kind === 'p' && rest.length === 5))
    return ['which stops the server from starting', FORMS];
  if (rest.some((field) => field.endsWith(' ')))
    return ['in which a space is part of a name', 'remove it before the comma'];
  return kind === 'g' ? problemOfGrant(rest[1], subjects) : problemOfPermission(rest, isRegex);
}

function problemOfGrant(role: string, subjects: Set<string>): Problem | undefined {
  // A project defines its own roles.
  if (subjects.has(role) || role.startsWith('proj:')) return undefined;
  const meant = likelyRole(role, subjects);
  const cause = `but nothing defines ${role}`;
  return meant ? [cause, `did you mean ${meant}?`] : [cause, "add lines that start with 'p,' for it", 'warning'];
}

/** The role that was meant, if `role` is none itself. */
function likelyRole(role: string, subjects: Set<string>): string | undefined {
  if (subjects.has(role)) return undefined;
  const names = [...subjects]
    .filter((subject) => subject.startsWith('role:') && subject !== 'role:none')
    .map((subject) => subject.slice(5));
  const name = closest(role.replace(/^role:/, ''), names);
  return name && `role:${name}`;
}

function problemOfPermission([, resource, action, object, effect]: string[], isRegex: boolean): Problem | undefined {
  if (effect !== 'allow' && effect !== 'deny') return ['which has no effect', 'end it with allow or deny'];
  // A regular expression matches a part of a name too, so none is known to match nothing.
  const isLiteral = (text: string): boolean => !isRegex && !/[*?[{\\]/.test(text);
  if (!isLiteral(resource)) return undefined;
  const actions = ACTIONS.get(resource);
  if (!actions) return [`but Argo CD has no resource ${resource}`, suggest(resource, [...ACTIONS.keys()])];
  if (isLiteral(action) && !actions.includes(resource === 'applications' ? action.split('/')[0] : action))
    return [`but ${resource} have no action ${action}`, suggest(action, actions)];
  if (IN_PROJECT.has(resource) && isLiteral(object) && !object.includes('/'))
    return ['which matches no Application', `write PROJECT/NAME, such as ${object}/* or */${object}`];
  return undefined;
}
