import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  renameSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { GitOpsApp } from 'argosmith';
import fc from 'fast-check';
import { REPO_PROPS, chartOf, configMap, secret, synth } from '../support/app';
import { readTree, tempFolder, writeFiles } from '../support/files';

/** `charts` maps a chart to its ConfigMaps and their one value. */
function write(rootDir, charts, props = {}) {
  const app = new GitOpsApp({ ...REPO_PROPS, rootDir, ...props });
  for (const [id, maps] of Object.entries(charts))
    chartOf(app, id, [...Object.entries(maps).map(([name, value]) => configMap(name, { value })), secret('s', { id })]);
  return synth(app);
}

test('whatever was there before, the folder ends up as a fresh one, with unchanged files untouched', () => {
  const charts = fc.dictionary(
    fc.constantFrom('a', 'b', 'c'),
    fc.dictionary(fc.constantFrom('x', 'y', 'z'), fc.constantFrom('1', '2')),
  );
  const stampOf = (path) => `${statSync(path).ino} ${statSync(path).mtimeMs}`;
  const property = fc.property(charts, charts, (first, second) => {
    const [root, fresh] = [tempFolder(), tempFolder()];
    const before = write(root, first).tree;
    const stamps = Object.fromEntries(Object.keys(before).map((path) => [path, stampOf(join(root, 'dist', path))]));
    const after = write(root, second).tree;
    expect(after).toEqual(write(fresh, second).tree);
    const listing = (folder) => readdirSync(folder, { recursive: true }).filter((path) => !path.includes('.secrets'));
    expect(listing(root).sort()).toEqual(listing(fresh).sort());
    for (const path of Object.keys(after).filter((same) => before[same] === after[same]))
      expect(stampOf(join(root, 'dist', path))).toBe(stamps[path]);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test('files, links and folders that we did not write are kept', () => {
  const root = tempFolder();
  const { tree } = write(root, { a: { x: '1' }, b: { x: '1' } });
  const foreign = {
    'README.md': 'mine',
    'workloads/a/extra.yaml': JSON.stringify(configMap('mine')),
    'backup.yaml': tree['00-namespace_a.yaml'],
    '.git/HEAD': 'ref',
  };
  writeFiles(join(root, 'dist'), foreign);
  mkdirSync(join(root, 'dist/empty'), { mode: 0o700 });
  symlinkSync('README.md', join(root, 'dist/link'));
  write(root, { b: { x: '2' } });
  expect(readTree(join(root, 'dist'))).toMatchObject(foreign);
  expect(readlinkSync(join(root, 'dist/link'))).toBe('README.md');
  expect(statSync(join(root, 'dist/empty')).mode & 0o777).toBe(0o700);
  expect(existsSync(join(root, 'dist/00-namespace_a.yaml'))).toBe(false);
});

test.each(['dist/.gitignore', 'dist/00-namespace_a.yaml', 'dist/workloads', 'dist'])(
  'a file of the user at %s is refused, not overwritten',
  (path) => {
    const root = tempFolder({ [path]: 'mine' });
    expect(() => write(root, { a: { x: '1' } })).toThrow(/did not write this|cannot be read/);
    expect(Object.entries(readTree(root)).filter(([name]) => !name.startsWith('.argosmith'))).toEqual([[path, 'mine']]);
  },
);

test('a link as the output folder stays a link', () => {
  const [root, target] = [tempFolder(), tempFolder({ 'mine.txt': 'mine' })];
  symlinkSync(target, join(root, 'dist'));
  write(root, { a: { x: '1' } });
  expect(lstatSync(join(root, 'dist')).isSymbolicLink()).toBe(true);
  expect(readTree(target)).toMatchObject({ 'mine.txt': 'mine', '00-namespace_a.yaml': expect.any(String) });
});

test.each(['.', '..', 'self'])('the output folder %s holds the project, and is refused', (outdir) => {
  const root = join(tempFolder({ 'project/main.ts': '' }), 'project');
  symlinkSync('.', join(root, 'self'));
  expect(() => write(root, {}, { outdir })).toThrow(/holds the project itself/);
  expect(readdirSync(root).sort()).toEqual(['main.ts', 'self']);
});

test('a Secret file is for its owner alone, also after someone opened it up', () => {
  const root = tempFolder();
  const file = join(root, 'dist/30-secret_a_s.secret.yml');
  write(root, { a: {} });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  chmodSync(file, 0o644);
  write(root, { a: {} });
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a checkout with CRLF line ends is up to date', () => {
  const root = tempFolder();
  const { tree } = write(root, { a: { x: '1' } });
  writeFiles(
    join(root, 'dist'),
    Object.fromEntries(Object.entries(tree).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')])),
  );
  expect(write(root, { a: { x: '1' } }).plan).toMatchObject({ created: [], changed: [], removed: [] });
  expect(write(root, {}).plan.removed).toContain('00-namespace_a.yaml');
});

test('a writer that was killed between its two renames loses nothing', () => {
  const root = tempFolder();
  write(root, { a: { x: '1' } });
  writeFiles(root, { 'dist/mine.txt': 'mine', '.dist.argosmith-staging/target': '' });
  renameSync(join(root, 'dist'), join(root, '.dist.argosmith-staging/old'));
  expect(write(root, { a: { x: '1' } }).tree['mine.txt']).toBe('mine');
  expect(existsSync(join(root, '.dist.argosmith-staging'))).toBe(false);
});
