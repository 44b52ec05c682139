import * as v from 'valibot';
import { compareText } from '../base/data';
import { RunError } from '../base/errors/finding';
import { sha256 } from '../base/hash';
import type { Fields } from '../model/secret';

export const STATE_VERSION = 1;

export interface Entry {
  /** A hash of what it was made from. Absent for a value that the user stored. */
  readonly inputs?: string;
  readonly fields: Fields;
}

export interface StateContent {
  /** Whom the file is encrypted to, which age itself does not record. */
  readonly recipients: readonly string[];
  readonly entries: Map<string, Entry>;
}

const stateSchema = v.object({
  recipients: v.array(v.string()),
  entries: v.array(
    v.object({ name: v.string(), inputs: v.optional(v.string()), fields: v.record(v.string(), v.string()) }),
  ),
  checksum: v.string(),
});

export function formatState({ recipients, entries }: StateContent): string {
  const list = [...entries]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, { inputs, fields }]) => ({ name, inputs, fields }));
  return `${JSON.stringify({ version: STATE_VERSION, recipients, entries: list, checksum: sha256(JSON.stringify(list)) }, null, 2)}\n`;
}

export function parseState(text: string, file: string): StateContent {
  let data: { version?: unknown } | null;
  try {
    data = JSON.parse(text) as typeof data;
  } catch {
    throw damagedState(file);
  }
  if (typeof data?.version === 'number' && data.version > STATE_VERSION) {
    throw new RunError({
      place: { file },
      message: `the secret state has format ${data.version}, from a newer argosmith`,
      fix: 'upgrade argosmith',
    });
  }
  if (
    data?.version !== STATE_VERSION ||
    !v.is(stateSchema, data) ||
    data.checksum !== sha256(JSON.stringify(data.entries))
  )
    throw damagedState(file);
  return { recipients: data.recipients, entries: new Map(data.entries.map(({ name, ...entry }) => [name, entry])) };
}

export function damagedState(file: string): RunError {
  return new RunError({
    place: { file },
    message: 'the secret state is damaged, and was left as it is',
    fix: 'restore it from git or a backup; after a merge conflict, take one side whole',
  });
}
