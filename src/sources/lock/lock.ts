// The pins of one run.

import { groupBy } from '../../base/data';
import { InputError, type Finding } from '../../base/errors/finding';
import { withProjectLock } from '../../base/lock';
import type { Workspace } from '../../base/workspace';
import type { Pin, PinOf, Pins, Remote, UsedPin, Wanted } from '../../model/pins';
import { describeRemote, pinKey } from '../../model/pins';
import { LOCK_FILE, lockPath, pinsByKey, readLockFile, readPins, writePins } from './lock-file';

const SYNTH_AND_COMMIT = `run argosmith synth and commit ${LOCK_FILE}`;

export class Lock {
  /** Each pin that this run asked for, once for everyone who asked. */
  readonly used: UsedPin[] = [];
  private readonly pins: Map<string, Pin>;
  private readonly hasConflict: boolean;

  /** `trialPins` stand in for the lock file, which is then neither read nor written. */
  constructor(
    readonly workspace: Workspace,
    private readonly trialPins?: Pins,
  ) {
    const { pins, hasConflict } = trialPins ? { pins: trialPins, hasConflict: false } : readLockFile(workspace);
    this.pins = new Map(pins);
    this.hasConflict = hasConflict;
  }

  /** The pin of each. `resolve` makes those that are missing, in order, and gets each remote once. */
  pin<W extends Wanted>(wanted: readonly W[], resolve: (unpinned: W[]) => PinOf<W['remote']>[]): PinOf<W['remote']>[] {
    const unpinned = distinct(wanted).filter(({ remote }) => !this.pins.has(pinKey(remote)));
    if (unpinned.length > 0) {
      if (this.workspace.readOnly && !this.trialPins) throw notPinned(unpinned);
      const added = pinsByKey(resolve(unpinned));
      for (const [key, pin] of added) this.pins.set(key, pin);
      this.save((pins) => new Map([...pins, ...added]));
    }
    for (const { remote, subject, locate, values } of wanted)
      this.used.push({ remote, subject, locate, values, pin: this.pinOf(remote) });
    return wanted.map(({ remote }) => this.pinOf<W['remote']>(remote));
  }

  /** Of something that went through `pin`. */
  pinOf<R extends Remote>(remote: R): PinOf<R> {
    return this.pins.get(pinKey(remote)) as PinOf<R>;
  }

  /** Removes unused pins and conflict markers, or reports them if nothing may be written. Only for the whole app. */
  tidy(): Finding[] {
    const used = pinsByKey(this.used.map(({ pin }) => pin));
    const faults = [...this.pins]
      .filter(([key]) => !used.has(key))
      .map(([, pin]) => `nothing uses the pin of ${describeRemote(pin)}`);
    if (this.hasConflict) faults.push('the lock file holds a merge conflict');
    if (faults.length === 0 || this.trialPins) return [];
    const place = { file: lockPath(this.workspace) };
    if (this.workspace.readOnly)
      return faults.map((message) => ({ severity: 'error', place, message, fix: SYNTH_AND_COMMIT }));
    this.save((pins) => new Map([...pins].filter(([key]) => used.has(key))));
    const message = 'the merge conflict is resolved, with the pins of both sides';
    return this.hasConflict ? [{ severity: 'note', place, message, fix: `git add ${LOCK_FILE}` }] : [];
  }

  /** It starts from the file as it is now, since another synth may have added to it. */
  private save(change: (pins: Pins) => Pins): void {
    if (!this.trialPins)
      withProjectLock(this.workspace, () => writePins(this.workspace, change(readPins(this.workspace))));
  }
}

/** The first to ask for each remote. */
export function distinct<W extends Wanted>(wanted: readonly W[]): W[] {
  return [...groupBy(wanted, ({ remote }) => pinKey(remote)).values()].map(([first]) => first);
}

function notPinned(unpinned: readonly Wanted[]): InputError {
  return new InputError(
    unpinned.map(({ subject, remote, locate }) => ({
      subject,
      place: locate(),
      message: `${LOCK_FILE} has no pin for ${describeRemote(remote)}`,
      fix: SYNTH_AND_COMMIT,
    })),
  );
}
