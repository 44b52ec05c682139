// The `secret` commands that give a secret another value.

import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { RunError } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { closest } from '../../base/errors/suggest';
import { decodeText } from '../../base/files';
import { programOf } from '../../constructs/collect';
import { workspaceOf } from '../../constructs/declarations';
import { parseProps } from '../../constructs/props/parse';
import { secretName, secretText } from '../../constructs/secret-value';
import { suppliedNames } from '../../secrets/record';
import { headsOf, stateName } from '../../secrets/state/history';
import { printSummary } from '../../synth/summary';
import { synthesize } from '../../synth/synthesize';
import { runApp, startDir, type ProjectOptions } from '../project';
import { change, findName, matchName, stateOf, usesIn } from './names';
import { findRevision, findVersions, type RevisionOptions } from './read';

export const THEN_SYNTH = '\nnext:\n  argosmith synth';

export function rotate(given: readonly string[], flags: ProjectOptions): Promise<void> {
  return runApp(flags, (app) => {
    const { names } = stateOf(app, flags);
    const find = (name: string): string =>
      matchName(names, name, flags) ?? findName([...names, ...suppliedNames(workspaceOf(app))], name, flags);
    const found = given.map(find);
    const result = synthesize(programOf(app, flags.cluster), { rotate: found });
    console.log(`rotated ${found.join(', ')}`);
    printSummary(result, startDir);
  });
}

export async function set(given: string, flags: ProjectOptions & { force?: boolean }): Promise<void> {
  const app = await runApp(flags, (loaded) => loaded);
  const uses = usesIn(app, stateOf(app, flags));
  const read = uses?.flatMap(({ names }) => names);
  const name =
    matchName([...stateOf(app, flags).names, ...(read ?? [])], given, flags) ??
    stateName(flags.cluster, parseProps(secretName, given, 'secret set'));
  const value = await readValue(name);
  if (!value) {
    const fix = `pipe it in, as in: argosmith secret set ${given} < file`;
    throw new RunError({ message: 'the value is empty', fix });
  }

  change(app, flags, (state) => {
    const wanted = uses?.flatMap((each) =>
      [...each.remembered].filter((secret) => each.namesOf(secret).includes(name)),
    );
    const [earlier] = headsOf(state.historyOf(name));
    const kinds = [earlier?.kind, ...(wanted ?? []).map(({ origin }) => origin?.kind ?? 'made')];
    if (kinds.some((kind) => kind && kind !== 'generated' && kind !== 'stored')) {
      const message = `${name} is not a password, and only argosmith makes it`;
      throw new RunError({ message, fix: 'pick another name, or rotate it' });
    }
    if (earlier && !flags.force)
      throw new RunError({ message: `${name} has a value already`, fix: 'add --force to replace it' });
    state.add(name, { kind: kinds.includes('generated') ? 'generated' : 'stored', cause: 'set', fields: { value } });

    if (!uses?.some((each) => [...each.remembered].some((secret) => each.namesOf(secret).includes(name)))) {
      const likely = closest(name, read ?? []);
      const message = uses ? `nothing in main.ts reads ${name}` : `main.ts has errors, so it may not read ${name}`;
      const fix = likely ? `did you mean ${likely}?` : `read it with SecretValue.stored('${given}')`;
      process.stderr.write(formatFindings([{ severity: 'warning', message, fix }], process.stderr));
    }
    return `stored ${name}${THEN_SYNTH}`;
  });
}

/** The earlier value becomes a new revision, so that a merge cannot undo this. */
export function restore(given: string, flags: RevisionOptions): Promise<void> {
  return runApp(flags, (app) =>
    change(app, flags, (state) => {
      const { name, versions } = findVersions(state, given, flags);
      const previous = (): string | undefined => (state.current(name)?.replaces ?? [versions.at(-1)?.revision])[0];
      const revision = flags.revision ?? previous();
      if (revision === undefined || (flags.revision === undefined && !versions.some((v) => v.revision === revision)))
        throw new RunError({ message: `${name} has no earlier value`, fix: `see argosmith secret history ${name}` });
      const version = findRevision(name, versions, revision);
      const { kind, inputs } = version;
      const publicFields = version.public && Object.keys(version.public);
      state.add(name, { kind, cause: 'restored', inputs, publicFields, fields: state.read(name, version) });
      return `${name} has the value of revision ${version.revision} again${THEN_SYNTH}`;
    }),
  );
}

async function readValue(name: string): Promise<string> {
  if (!process.stdin.isTTY) return secretText(decodeText(await buffer(process.stdin), 'standard input'));
  process.stderr.write(`value of ${name}: `);
  const hidden = createInterface({
    input: process.stdin,
    output: new Writable({ write: (_chunk, _encoding, done) => done() }),
    terminal: true,
  });
  try {
    return await hidden.question('');
  } finally {
    hidden.close();
    process.stderr.write('\n');
  }
}
