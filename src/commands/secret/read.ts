// The `secret` commands that change nothing.

import { RunError } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { toYaml } from '../../base/yaml/write';
import { clusterOf, countOf, headsOf, joined, type History, type Version } from '../../secrets/state/history';
import type { SecretState } from '../../secrets/state/state';
import { runApp, type ProjectOptions } from '../project';
import { findName, stateOf, usesIn } from './names';

export interface RevisionOptions extends ProjectOptions {
  readonly revision?: string;
}

const KINDS: Readonly<Record<Version['kind'], string>> = {
  generated: 'generated value',
  stored: 'stored value',
  certificate: 'certificate and key',
  hash: 'bcrypt hash',
  key: 'age key',
};

export function list(flags: ProjectOptions): Promise<void> {
  return runApp({ ...flags, readOnly: true }, (app) => {
    const state = stateOf(app, flags);
    const names = state.names.filter((name) => flags.cluster === undefined || clusterOf(name) === flags.cluster);
    if (names.length === 0)
      return void console.log('no secrets are remembered yet; argosmith synth makes those that main.ts needs');
    const uses = usesIn(app, state);
    const used = new Set(uses?.flatMap((each) => each.names) ?? names);
    const width = Math.max(...names.map((name) => name.length));
    for (const name of names) {
      const heads = headsOf(state.historyOf(name)).map(describeVersion).join(' or ');
      console.log(`${name.padEnd(width)}  ${heads}${used.has(name) ? '' : '; not in use'}`);
    }
    if (names.some((name) => state.recipientsOf(name)?.length === 0))
      console.error(`without ageRecipients, these open only with the key in ${state.keyring.kept}`);
  });
}

export function show(given: string, flags: RevisionOptions & { field?: string }): Promise<void> {
  return runApp({ ...flags, readOnly: true }, (app) => {
    const state = stateOf(app, flags);
    const { name, versions } = findVersions(state, given, flags);
    const version =
      flags.revision === undefined
        ? (state.current(name) ?? (versions.at(-1) as Version))
        : findRevision(name, versions, flags.revision);
    const isPublic = flags.field !== undefined && version.public?.[flags.field] !== undefined;
    // `of` ties a hash to its password.
    const { of: _of, ...fields } = (isPublic ? version.public : undefined) ?? state.read(name, version);
    const keys = Object.keys(fields);
    const field = flags.field ?? (keys.length === 1 ? keys[0] : undefined);
    if (field !== undefined && !keys.includes(field))
      throw new RunError({ message: `${name} has no field ${field}`, fix: suggest(field, keys) });
    process.stdout.write(field === undefined ? toYaml(fields) : fields[field].replace(/\n?$/, '\n'));
  });
}

export function history(given: string, flags: ProjectOptions): Promise<void> {
  return runApp({ ...flags, readOnly: true }, (app) => {
    const state = stateOf(app, flags);
    const { name, versions } = findVersions(state, given, flags);
    const [here, heads] = [state.historyOf(name), headsOf(state.historyOf(name))];
    for (const { revision, time = '', cause } of versions.toSorted((a, b) => countOf(b) - countOf(a))) {
      const isIn = (some: History): boolean => some.some((version) => version.revision === revision);
      const remark = isIn(heads) ? 'current' : isIn(here) ? '' : 'of another branch, or never committed';
      console.log(`${revision.padEnd(11)}  ${time.padEnd(20)}  ${cause.padEnd(8)}  ${remark}`.trimEnd());
    }
  });
}

/** Those in the state, and those that only this clone's copy has. */
export function findVersions(
  state: SecretState,
  given: string,
  flags: ProjectOptions,
): { name: string; versions: History } {
  const isHere = state.names.some((name) => name.endsWith(given));
  const name = findName(isHere ? state.names : [...state.names, ...state.copies.names()], given, flags);
  return { name, versions: joined(state.copies.of(name), state.historyOf(name)) };
}

/** The count is enough where only one revision has it. */
export function findRevision(name: string, versions: History, given: string): Version {
  const found = versions.filter(({ revision }) => revision === given || revision.startsWith(`${given}-`));
  if (found.length === 1) return found[0];
  const message = `${name} has ${found.length > 1 ? 'more than one' : 'no'} revision ${given}`;
  throw new RunError({ message, fix: `give one of ${versions.map(({ revision }) => revision).join(', ')}` });
}

function describeVersion(version: Version): string {
  const { kind, inputs, expires, public: open } = version;
  return [
    KINDS[kind === 'generated' && inputs === undefined ? 'stored' : kind],
    ...(expires ? [`valid until ${expires.slice(0, 10)}`] : []),
    ...(open?.recipient ? [`public key ${open.recipient}`] : []),
    ...(countOf(version) > 1 ? [`revision ${version.revision}`] : []),
  ].join(', ');
}
