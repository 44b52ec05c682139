import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { REPO } from '../support/files';
import { run } from '../support/programs';
import { createProject } from '../support/project';
import { PAGES, filesOf } from './pages';

const SAMPLES = PAGES.flatMap(({ page, files, samples }) =>
  samples.map((code, index) => ({ name: `${page.replace(/\W/g, '-')}-${index + 1}`, code, files })),
);

test.each(SAMPLES)('sample $name synthesizes', ({ code, files }) => {
  const project = createProject({ ...files, 'main.ts': code });
  project.synth();
  expect(project.objects()).not.toEqual([]);
});

test('the samples pass the type checker', () => {
  const compilerOptions = {
    paths: {
      argosmith: [join(REPO, 'lib/types/src/index.d.ts')],
      'argosmith/kit': [join(REPO, 'lib/types/src/kit/index.d.ts')],
      'argosmith/imports/*': [join(REPO, 'lib/types/imports/*.d.ts')],
    },
    typeRoots: [join(REPO, 'node_modules/@types')],
  };
  const tsconfig = JSON.stringify({ extends: join(REPO, 'tsconfig.json'), compilerOptions, include: ['*.ts'] });
  const { dir } = createProject({
    'tsconfig.json': tsconfig,
    ...Object.fromEntries(SAMPLES.map(({ name, code }) => [`${name}.ts`, code])),
  });
  expect(run(process.execPath, [join(REPO, 'node_modules/typescript/bin/tsc')], { cwd: dir })).toMatchObject({
    status: 0,
    output: '',
  });
});

test.each(PAGES)('links in $page lead somewhere', ({ page, text }) => {
  const broken = [...text.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(REPO, dirname(page), path) : join(REPO, page);
    if (!existsSync(target) || !anchor) return !existsSync(target);
    const headings = readFileSync(target, 'utf8').match(/(?<=^#+ ).*/gm);
    return !headings.some(
      (heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-') === anchor,
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the guide's own jest test passes", () => {
  const { dir } = createProject({ ...filesOf('docs/guides/test-your-charts.md'), 'package.json': '{}' });
  const result = run(process.execPath, [join(REPO, 'node_modules/jest/bin/jest.js')], { cwd: dir });
  expect(result).toMatchObject({ status: 0, output: expect.stringContaining('1 passed') });
});
