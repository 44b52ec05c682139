import { X509Certificate } from 'node:crypto';
import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ArgosmithError, RunError } from '../../base/errors/finding';
import { suggest } from '../../base/errors/suggest';
import { decodeText } from '../../base/files';
import { withProjectLock } from '../../base/lock';
import { plural } from '../../base/terminal';
import { toYaml } from '../../base/yaml/write';
import { programOf, pickCluster } from '../../constructs/collect';
import { appAround, workspaceOf } from '../../constructs/declarations';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { parseProps } from '../../constructs/props/parse';
import { secretName, secretText } from '../../constructs/secret-value';
import { SecretState } from '../../secrets/state';
import type { Entry } from '../../secrets/state-format';
import { stateName } from '../../secrets/vault';
import { render } from '../../synth/pipeline';
import { printSummary } from '../../synth/summary';
import { synthesize } from '../../synth/synthesize';
import { runApp, startDir, type ProjectOptions } from '../project';

export function list(flags: ProjectOptions): Promise<void> {
  return runApp({ ...flags, readOnly: true }, (app) => {
    const entries = [...stateOf(app, flags).entries].filter(
      ([name]) => flags.cluster === undefined || name.startsWith(stateName(flags.cluster, '')),
    );
    if (entries.length === 0)
      return void console.log('no secrets are remembered yet; argosmith synth makes those that main.ts needs');
    const used = usedNames(app, flags);
    const width = Math.max(...entries.map(([name]) => name.length));
    for (const [name, entry] of entries)
      console.log(`${name.padEnd(width)}  ${describeEntry(entry)}${used?.has(name) === false ? '; not in use' : ''}`);
  });
}

export function show(name: string, flags: ProjectOptions & { field?: string }): Promise<void> {
  return runApp({ ...flags, readOnly: true }, (app) => {
    const state = stateOf(app, flags);
    const { fields } = state.entries.get(findName(state, name, flags)) as Entry;
    const keys = Object.keys(fields);
    const field = flags.field ?? (keys.length === 1 ? keys[0] : undefined);
    if (field !== undefined && !keys.includes(field))
      throw new RunError({ message: `${name} has no field ${field}`, fix: suggest(field, keys) });
    process.stdout.write(field === undefined ? toYaml(fields) : fields[field].replace(/\n?$/, '\n'));
  });
}

export function rotate(names: readonly string[], flags: ProjectOptions): Promise<void> {
  return runApp(flags, (app) => {
    const state = stateOf(app, flags);
    const found = names.map((name) => findName(state, name, flags));
    const result = synthesize(programOf(app, flags.cluster), { rotate: found });
    console.log(
      `rotated ${found.join(', ')}; the cluster keeps the old value until you apply, with kubectl or with: argosmith apply --replace-secrets`,
    );
    printSummary(result, startDir);
  });
}

export async function set(name: string, flags: ProjectOptions & { force?: boolean }): Promise<void> {
  const key = stateName(flags.cluster, parseProps(secretName, name, 'secret set'));
  const app = await runApp(flags, (loaded) => loaded);
  const value = await readValue(key);
  if (!value)
    throw new RunError({
      message: 'the value is empty',
      fix: `pipe it in, as in: argosmith secret set ${name} < file`,
    });
  change(app, flags, (state) => {
    const earlier = state.entries.get(key);
    if (earlier && earlier.fields.value === undefined)
      throw new RunError({
        message: `${key} is not a password, and only argosmith makes it`,
        fix: 'pick another name, or rotate it',
      });
    if (earlier && !flags.force)
      throw new RunError({ message: `${key} has a value already`, fix: 'add --force to replace it' });
    state.set(key, { fields: { value } });
  });
  console.log(`stored ${key}\nnext:\n  argosmith synth`);
}

export function adopt(flags: ProjectOptions): Promise<void> {
  const { cluster } = flags;
  if (cluster === undefined) throw new RunError({ message: 'adopt needs a cluster', fix: 'add --cluster NAME' });
  return runApp(flags, (app) =>
    change(app, flags, (state) => {
      const moves = [...state.entries]
        .filter(([name]) => !name.includes(':'))
        .map(([name, entry]) => ({ name, entry, target: stateName(cluster, name) }));
      const taken = moves.find(({ target }) => state.entries.has(target));
      if (taken)
        throw new RunError({
          message: `${taken.target} exists already, and would be lost`,
          fix: 'name the cluster that the charts moved into',
        });
      for (const { name, entry, target } of moves) {
        state.set(target, entry);
        // A stored value without a cluster serves every cluster.
        if (entry.inputs !== undefined) state.delete(name);
      }
      console.log(`${cluster} now has ${plural(moves.length, 'more secret')}\nnext:\n  argosmith synth`);
    }),
  );
}

function stateOf(app: GitOpsApp, { cluster }: ProjectOptions): SecretState {
  if (cluster !== undefined) pickCluster(app, cluster);
  return new SecretState(workspaceOf(app), appAround(app).props.ageRecipients);
}

function change(app: GitOpsApp, flags: ProjectOptions, edit: (state: SecretState) => void): void {
  withProjectLock(workspaceOf(app), () => {
    const state = stateOf(app, flags);
    edit(state);
    state.save();
  });
}

/** The end of a name is enough where only one secret has it. */
function findName(state: SecretState, name: string, { cluster }: ProjectOptions): string {
  const names = [...state.entries.keys()].filter(
    (key) => cluster === undefined || key.startsWith(stateName(cluster, '')),
  );
  const exact = names.filter((key) => key === name || key === stateName(cluster, name));
  const found = exact.length > 0 ? exact : names.filter((key) => key.endsWith(`/${name}`) || key.endsWith(`:${name}`));
  if (found.length === 1) return found[0];
  if (found.length > 1)
    throw new RunError({ message: `${name} may mean ${found.join(' or ')}`, fix: 'give the whole name' });
  throw new RunError({
    message: `no secret is named ${name}`,
    fix: names.length > 0 ? suggest(name, names) : 'run argosmith synth, which makes the secrets',
  });
}

/** Undefined when that cannot be told, as for an app with errors; its secrets must stay within reach. */
function usedNames(app: GitOpsApp, { cluster }: ProjectOptions): ReadonlySet<string> | undefined {
  try {
    const { files, usedSecrets } = render(programOf(app, cluster));
    return files.every(({ content }) => content !== undefined) ? usedSecrets : undefined;
  } catch (error) {
    if (error instanceof ArgosmithError) return undefined;
    throw error;
  }
}

function describeEntry({ inputs, fields }: Entry): string {
  if (inputs === undefined) return 'stored value';
  if (fields.certificate)
    return `certificate and key, valid until ${new Date(new X509Certificate(fields.certificate).validTo).toISOString().slice(0, 10)}`;
  if (fields.hash) return `bcrypt hash, made ${fields.time}`;
  if (fields.recipient) return `age key, public key ${fields.recipient}`;
  return fields.encrypted ? 'SOPS-encrypted file' : 'generated value';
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
