import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { REPO } from '../support/files';
import { run } from '../support/programs';
import { createProject } from '../support/project';

const PAGES = ['README.md', 'examples/README.md', ...readdirSync(join(REPO, 'docs')).map((name) => `docs/${name}`)].map(
  (page) => {
    const text = readFileSync(join(REPO, page), 'utf8');
    const blocks = [...text.matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(([, info, code]) => ({ info, code }));
    const files = Object.fromEntries(
      blocks.flatMap(({ info, code }) => (/title="(.+)"/.test(info) ? [[/title="(.+)"/.exec(info)[1], code]] : [])),
    );
    return { page, text, files, samples: blocks.filter(({ info }) => info === 'ts').map(({ code }) => code) };
  },
);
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
    paths: { argosmith: [join(REPO, 'src/index.ts')], 'argosmith/kit': [join(REPO, 'src/kit/index.ts')] },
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
