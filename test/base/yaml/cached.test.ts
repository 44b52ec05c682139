import { workspaceAt } from '../../../src/base/workspace';
import { parseYamlOnce } from '../../../src/base/yaml/cached';
import { readTree, tempFolder } from '../../support/files';

test('a large file gives the same values and lines from the cache, which shows nothing of it', () => {
  const workspace = workspaceAt(tempFolder());
  const text = `${'# filler\n'.repeat(1000)}---\n---\npassword: hunter2\n__proto__: [9007199254740993]\n---\nb:\n  c: 1\n`;
  const read = () => parseYamlOnce(text, 'a.yaml', workspace);
  const [first, second] = [read(), read()];
  expect(second.map(({ value }) => Object.entries(value))).toEqual([
    [
      ['password', 'hunter2'],
      ['__proto__', [9007199254740993n]],
    ],
    [['b', { c: 1 }]],
  ]);
  expect([first, second].map(([, last]) => last.locate(['b', 'c']).line)).toEqual([1007, 1007]);
  const entries = Object.values(readTree(`${workspace.privateDir}/cache`)).filter(Boolean);
  expect(entries).toEqual([expect.not.stringContaining('hunter2')]);
});
