// What a run has to say of the Secrets and the state that it could not bring up to date.

import { groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { describe } from '../model/object';
import type { Delivery } from './deliver';
import type { Maker } from './maker';
import { STATE_FOLDER } from './state/folder';

const MAX_LISTED = 10;

function listOf(names: readonly string[]): string {
  return (
    names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '')
  );
}

export function leftOut(deliveries: readonly Delivery[], prefix: string): Finding[] {
  const groups = groupBy(
    deliveries.filter(({ lacking }) => lacking),
    ({ lacking }) => lacking?.reason,
  );
  return [...groups].map(([reason, group]) => ({
    severity: 'warning',
    message: `${reason}, so this run left out ${listOf(group.map(({ file }) => prefix + file.path))}`,
    fix: group[0].lacking?.fix,
  }));
}

export function wrongRecipients(names: readonly string[], severity: Finding['severity']): Finding[] {
  const message = `the state of ${listOf(names)} is still encrypted for other keys than ageRecipients`;
  const fix = 'run argosmith synth with a key that opens it; after removing a recipient, rotate what they could read';
  return names.length > 0 ? [{ severity, place: { file: STATE_FOLDER }, message, fix }] : [];
}

/** A rotation is all or nothing: the run must make each name, and bring every Secret that git carries up to date. */
export function unrotated({ options, rotated }: Maker, deliveries: readonly Delivery[]): Finding[] {
  const behind = rotated.size > 0 ? deliveries.filter(({ pending }) => pending) : [];
  return [
    ...[...new Set(options.rotate)]
      .filter((name) => !rotated.has(name))
      .map((name) => ({
        message: `this run does not make ${name}, so nothing was rotated`,
        fix: 'rotate what main.ts generates, with the key at hand; `secret set --force` replaces a stored value',
      })),
    ...behind.map(({ object, pending }) => ({
      subject: describe(object),
      message: `${pending?.reason}, so nothing was rotated`,
      fix: pending?.fix,
    })),
  ].map((problem) => ({ severity: 'error', ...problem }));
}
