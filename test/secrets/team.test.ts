// Two people with the key and one without do random things. TEAM_ROUNDS=100 runs a hundred times as many.

import fc from 'fast-check';
import { tempFolder } from '../support/files';
import { describeWith, mustRun } from '../support/programs';
import { Clone } from './team';

const [RUNS, STEPS] = [2 * Number(process.env.TEAM_ROUNDS ?? 1), 100];
const BRANCHES = ['main', 'one', 'two'];

class Team {
  /** The password of each `id epoch`, as it was first seen. */
  passwords = new Map();
  count = 0;
  /** How often each step did something, and each refusal came. */
  static seen = {};

  constructor() {
    const origin = tempFolder();
    mustRun('git', ['init', '-q', '--bare', '-b', 'main', origin]);
    this.clones = ['alice', 'bob', undefined].map((person) => new Clone(tempFolder(), person));
    for (const clone of this.clones) {
      clone.git('clone', '-q', origin, '.');
      if (clone !== this.clones[0]) continue;
      clone.git('checkout', '-q', '-b', 'main');
      for (const step of ['add', 'add', 'push']) this[step](clone);
    }
  }

  note(what) {
    Team.seen[what] = (Team.seen[what] ?? 0) + 1;
  }

  expected(clone, id) {
    return this.passwords.get(`${id} ${clone.read(id, 'epoch')}`);
  }

  /** Does what a refusal says. False if that takes a key. `made` is the one secret that may get a new value. */
  synth(clone, _choice, made?, options?) {
    for (let tries = 0; ; tries++) {
      try {
        clone.synth(options);
        break;
      } catch (error) {
        const [, forked] = /two branches each gave (\S+) a value/.exec(error.message) ?? [];
        const [, from, to] = /secret move (shop\S+) (\S+);/.exec(error.message) ?? [];
        if (tries > 20 || !(forked || from)) throw error;
        this.note(forked ? 'two values' : 'renamed and rotated');
        if (forked && !clone.person) return false;
        const id = clone.ids.find((each) => clone.nameInState(each) === forked);
        if (forked) clone.pick(forked, this.expected(clone, id));
        else clone.move(from, to);
      }
    }
    for (const id of clone.person ? clone.ids : []) {
      const { password, text } = clone.applied(clone.read(id, 'name'));
      if (id === made) expect([...this.passwords.values()]).not.toContain(password);
      if (id === made) this.passwords.set(`${id} ${clone.read(id, 'epoch')}`, password);
      expect({ id, password, text }).toEqual({ id, password: this.expected(clone, id), text: clone.read(id, 'text') });
    }
    return true;
  }

  add(clone) {
    if (!clone.person || clone.ids.length >= 5) return;
    const id = `s${this.count++}`;
    clone.write(id, { name: id, text: 'first', epoch: 'first' });
    this.synth(clone, 0, id);
  }

  edit(clone, choice) {
    clone.write(pick(clone.ids, choice), { text: `text ${this.count++}` });
    this.synth(clone);
  }

  rename(clone, choice) {
    const id = pick(clone.ids, choice);
    this.synth(clone);
    const before = clone.nameInState(id);
    clone.write(id, { name: `${id}-${this.count++}` });
    expect(() => clone.synth()).toThrow(new RegExp(`${before}.* fell out of use.*secret move`));
    clone.move(before, clone.nameInState(id));
    this.synth(clone);
  }

  rotate(clone, choice) {
    if (!clone.person) return;
    const id = pick(clone.ids, choice);
    this.synth(clone);
    clone.write(id, { epoch: `epoch ${this.count++}` });
    this.synth(clone, 0, id, { rotate: [clone.nameInState(id)] });
  }

  commit(clone) {
    clone.git('add', '-A');
    clone.git('commit', '-qm', 'Change');
  }

  branch(clone, choice) {
    this.commit(clone);
    const name = pick(BRANCHES, choice);
    if (clone.git('checkout', '-q', name).status !== 0) clone.git('checkout', '-qb', name);
  }

  merge(clone, choice, command = ['merge', '--no-commit', pick(BRANCHES, choice)]) {
    this.commit(clone);
    const before = clone.git('rev-parse', 'HEAD').stdout.trim();
    const { output } = clone.git(...command);
    if (!/Auto-merging|Automatic merge|CONFLICT|Dropped|entry is kept/.test(output)) return this.apply(clone);
    if (output.includes('CONFLICT')) this.note('conflict');
    clone.resolve();
    if (this.synth(clone)) return this.commit(clone);
    clone.git('add', '-A');
    clone.git('reset', '-q', '--hard', before);
  }

  pull(clone) {
    this.merge(clone, 0, ['pull', '--no-rebase', '--no-commit', 'origin', 'main']);
  }

  push(clone) {
    this.pull(clone);
    clone.git('push', '-q', 'origin', 'HEAD:main');
  }

  stash(clone, choice) {
    // What was stashed some time ago meets what has happened since.
    if (choice % 3 === 0) return this.merge(clone, 0, ['stash', 'pop']);
    clone.git('stash', '-qu');
    if (choice % 3 === 1) clone.git('stash', 'drop', '-q');
  }

  clean(clone) {
    clone.git('clean', '-xfdq', '-e', 'spec');
    this.synth(clone);
  }

  /** Whatever kubectl would read without a synth is current. */
  apply(clone) {
    for (const id of clone.ids) {
      const found = clone.applied(clone.read(id, 'name'));
      this.note(found ? 'applied' : 'held back');
      if (found) expect(found).toEqual({ password: this.expected(clone, id), text: clone.read(id, 'text') });
    }
  }

  finish() {
    const values = [...this.passwords.values()];
    for (const clone of this.clones) {
      this.commit(clone);
      const objects = clone.git('cat-file', '--batch-all-objects', '--batch').stdout;
      expect(values.filter((value) => objects.includes(value) || objects.includes(btoa(value)))).toEqual([]);
    }
    const remembered = this.clones.filter(({ person }) => person).flatMap((clone) => clone.remembered());
    expect(values.filter((value) => !remembered.includes(value))).toEqual([]);
  }
}

const pick = (items, choice) => items[choice % items.length];

describeWith(['git'], 'a team', () => {
  const environment = { ...process.env };
  beforeAll(() => {
    Object.assign(process.env, { SOPS_AGE_KEY_FILE: '', SOPS_AGE_KEY_CMD: '', XDG_CONFIG_HOME: tempFolder() });
    jest.spyOn(console, 'log').mockImplementation(() => {});
  });
  afterAll(() => void (process.env = environment));

  const title = 'commits no secret, changes no value unasked, applies nothing stale and loses nothing';
  test(
    title,
    () => {
      const names = 'add edit rename rotate rotate commit branch merge pull push push stash clean apply synth'.split(
        ' ',
      );
      const step = fc.tuple(fc.nat(2), fc.constantFrom(...names), fc.nat(29));
      const property = fc.property(fc.array(step, { minLength: STEPS, maxLength: STEPS }), (steps) => {
        const team = new Team();
        for (const [who, name, choice] of steps) team[name](team.clones[who], choice);
        team.finish();
      });
      fc.assert(property, {
        seed: Number(process.env.TEAM_SEED ?? 1),
        numRuns: RUNS,
        unbiased: true,
        endOnFailure: true,
      });
      expect(Object.keys(Team.seen)).toEqual(expect.arrayContaining(['conflict', 'applied', 'held back']));
      if (RUNS > 2) process.stderr.write(`${JSON.stringify(Team.seen)}\n`);
    },
    RUNS * 60_000,
  );
});
