import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { sha256 } from '../../../src/base/hash';
import { workspaceAt } from '../../../src/base/workspace';
import { Lock } from '../../../src/sources/lock/lock';
import { pinsByKey, readPins, writePins } from '../../../src/sources/lock/lock-file';
import { tempFolder } from '../../support/files';
import { describeWith, run } from '../../support/programs';
import { createProject } from '../../support/project';

const digest = (text) => `sha256:${sha256(text)}`;
const chart = (name, step = 0) => ({
  repo: 'https://charts.example.com',
  name,
  version: '^1',
  resolved: `1.${step}.0`,
  digest: digest(name + step),
});
const file = (name, step = 0) => ({ url: `https://example.com/${name}.yaml`, digest: digest(name + step) });
const base = (name, step = 0) => ({
  repo: `https://git.example.com/${name}`,
  ref: 'main',
  commit: sha256(name + step).slice(0, 40),
});
const formatOne = (charts) => `${JSON.stringify({ format: 1, charts }, undefined, 2)}\n`;
const workspaceWith = (text, readOnly) => workspaceAt(tempFolder({ 'argosmith.lock': text }), readOnly);
const textIn = ({ rootDir }) => readFileSync(join(rootDir, 'argosmith.lock'), 'utf8');

function textOf(pins) {
  const workspace = workspaceWith('');
  writePins(workspace, pinsByKey(pins));
  return textIn(workspace);
}

function merged(ancestor, ours, theirs, flags = []) {
  const cwd = tempFolder({ ancestor, ours, theirs });
  return run('git', ['merge-file', '-p', ...flags, 'ours', 'ancestor', 'theirs'], { cwd }).stdout;
}

test('format 1 opens whole, and stays as it is while nothing changes', () => {
  const pins = [chart('a'), chart('b')];
  const workspace = workspaceWith(formatOne(pins));
  const lock = new Lock(workspace);
  const wanted = pins.map(({ repo, name, version }) => ({ remote: { repo, name, version } }));
  expect([lock.pin(wanted), lock.tidy(), textIn(workspace)]).toEqual([pins, [], formatOne(pins)]);
});

describeWith(['git'], 'a merged lock file', () => {
  const makers = [chart, file, base].flatMap((make) => ['a', 'b', 'c'].map((name) => (step) => make(name, step)));

  test('keeps what either side added, in any style of conflict and with CRLF', () => {
    const fates = fc.array(fc.constantFrom('AOT', 'AO', 'AT', 'A', 'O', 'T', 'OT', ''), { minLength: 9, maxLength: 9 });
    fc.assert(
      fc.property(fates, fc.boolean(), fc.boolean(), (places, diff3, crlf) => {
        const pinsIn = (pattern) => makers.flatMap((make, index) => (pattern.test(places[index]) ? [make()] : []));
        const sides = [/A/, /O/, /T/].map((side) => textOf(pinsIn(side)));
        const text = merged(...sides, diff3 ? ['--diff3'] : []);
        const pins = [...readPins(workspaceWith(crlf ? text.replaceAll('\n', '\r\n') : text)).values()];
        expect(pins).toEqual(expect.arrayContaining(pinsIn(/^(AOT|O|T|OT)$/)));
        expect(pinsIn(/[OT]/)).toEqual(expect.arrayContaining(pins));
      }),
      { numRuns: 100, seed: 1 },
    );
  });

  function pinsAfterMerge(ancestor, ours, theirs) {
    const project = createProject();
    const commit = (text) => {
      project.write({ 'argosmith.lock': text });
      project.git('add', '-A');
      project.git('commit', '-m', 'pins');
    };
    project.git('init', '-b', 'main');
    commit(ancestor);
    project.git('checkout', '-b', 'other');
    commit(theirs);
    project.git('checkout', 'main');
    commit(ours);
    expect(() => project.git('merge', 'other')).toThrow('CONFLICT');
    return readPins(workspaceAt(project.dir));
  }

  test.each([formatOne, textOf])('never joins the halves of two pins of format 1 (%#)', (write) => {
    const pins = pinsAfterMerge(formatOne([chart('a')]), formatOne([chart('a'), chart('c')]), write([chart('b')]));
    expect([...pins.values()].filter(({ name }) => name !== 'a')).toEqual([chart('c'), chart('b')]);
  });

  test('takes the pin that one side moved, even backwards', () => {
    const pins = pinsAfterMerge(
      textOf([chart('a', 5), file('a'), base('a')]),
      textOf([chart('a', 5), chart('b'), file('a'), file('b'), base('a'), base('b')]),
      textOf([chart('a', 4), file('a', 1), base('a', 1)]),
    );
    expect(pins).toEqual(pinsByKey([chart('a', 4), chart('b'), file('a', 1), file('b'), base('a', 1), base('b')]));
  });

  test('takes the later chart if both sides moved it, and asks about anything else', () => {
    const bothMoved = (make) => merged(textOf([make('a')]), textOf([make('a', 10)]), textOf([make('a', 9)]));
    expect([...readPins(workspaceWith(bothMoved(chart))).values()]).toEqual([chart('a', 10)]);
    expect(() => readPins(workspaceWith(bothMoved(file)))).toThrow(/a\.yaml is pinned both to .*delete the entry/);
    const chosen = bothMoved(file).replace(`    ${JSON.stringify(file('a', 10))}\n`, '');
    expect([...readPins(workspaceWith(chosen)).values()]).toEqual([file('a', 9)]);
  });

  test('is rewritten by a synth, and reported by a check', () => {
    const text = merged(textOf([]), textOf([file('a')]), textOf([file('b')]));
    const tidy = (workspace) => {
      const lock = new Lock(workspace);
      lock.pin(['a', 'b'].map((name) => ({ remote: { url: file(name).url } })));
      return [lock.tidy().map(({ severity }) => severity), textIn(workspace)];
    };
    expect(tidy(workspaceWith(text, true))).toEqual([['error'], text]);
    expect(tidy(workspaceWith(text))).toEqual([['note'], textOf([file('a'), file('b')])]);
  });
});
