// What `check` would fail on, where no difference from the commit shows it.

import { relative } from 'node:path';
import { InputError, isError } from '../../base/errors/finding';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { pinKey } from '../../model/pins';
import type { Program } from '../../model/program';
import { destinationOf } from '../../output/destination';
import { LOCK_FILE, readLockFile } from '../../sources/lock/lock-file';
import type { Rendering } from '../../synth/rendering';
import { mustBeCurrent } from '../check/run';
import type { TypeCheck } from '../type-check/type-check';
import { staleTypes } from '../types/review';
import { entryOn } from './attempt';
import type { Entry } from './report/model';

export function checkFailures(app: GitOpsApp, program: Program, rendering: Rendering, typeCheck: TypeCheck): Entry[] {
  const { path: folder } = destinationOf(program.workspace, program.outdir);
  const stale = [
    ...(isCurrent(folder, rendering) ? [] : [`${relative('.', folder)}/${rendering.scope}`]),
    ...(isLockCurrent(program, rendering)
      ? staleTypes(app, program, rendering.clusters).map((file) => relative('.', file))
      : [LOCK_FILE]),
  ];
  const note = 'is not what main.ts gives, so check fails: run argosmith synth';
  if (stale.length > 0) return stale.map((subject) => ({ topic: 'stale', type: 'changed', subject, note }));
  return [...rendering.secrets.faults(), ...typeCheck.findings()].filter(isError).map(entryOn('error'));
}

function isCurrent(folder: string, rendering: Rendering): boolean {
  try {
    mustBeCurrent(folder, rendering, undefined);
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function isLockCurrent({ workspace, isWhole }: Program, rendering: Rendering): boolean {
  const { pins, hasConflict } = readLockFile(workspace);
  const used = new Set(rendering.pins.map(({ pin }) => pinKey(pin)));
  return !hasConflict && [...used].every((key) => pins.has(key)) && (!isWhole || used.size === pins.size);
}
