import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { REPO, tempFolder } from './support/files';
import { run } from './support/programs';

function lint(file, module) {
  const config = readFileSync(join(REPO, '.oxlintrc.json'), 'utf8');
  const cwd = tempFolder({ '.oxlintrc.json': config, [file]: `export { a } from '${module}';\n` });
  return run(process.execPath, [join(REPO, 'node_modules/oxlint/bin/oxlint'), '--deny-warnings'], { cwd });
}

test.each([
  ['src/base/yaml/a.ts', '../../model/object'],
  ['src/model/a.ts', '../layout/layout'],
  ['src/checks/a.ts', '../layout/layout'],
  ['src/sources/helm/a.ts', '../../../charts/argocd'],
  ['src/synth/a.ts', '../constructs/cluster'],
  ['src/constructs/a.ts', 'argosmith/kit'],
  ['charts/argocd/a.ts', '../../src/base/data'],
])('the linter refuses that %s imports %s', (file, module) => {
  expect(lint(file, module)).toMatchObject({ status: 1, output: expect.stringContaining('no-restricted-imports') });
});

test('the linter takes an import from a lower layer', () => {
  expect(lint('src/synth/a.ts', '../layout/layout')).toMatchObject({ status: 0 });
});
