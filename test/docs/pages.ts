import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { REPO } from '../support/files';

const MANUAL = readdirSync(join(REPO, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));

/** A `ts` block is a whole main.ts, and a block with a title is a file beside it. */
export const PAGES = ['README.md', 'CHANGELOG.md', 'examples/README.md', ...MANUAL.map((name) => `docs/${name}`)].map(
  (page) => {
    const text = readFileSync(join(REPO, page), 'utf8');
    const blocks = [...text.matchAll(/^```(.*)\n([^]*?)^```$/gm)].map(([, info, code]) => ({ info, code }));
    const files = Object.fromEntries(
      blocks.flatMap(({ info, code }) => (/title="(.+)"/.test(info) ? [[/title="(.+)"/.exec(info)[1], code]] : [])),
    );
    return { page, text, files, samples: blocks.filter(({ info }) => info === 'ts').map(({ code }) => code) };
  },
);

export const filesOf = (page) => PAGES.find((one) => one.page === page).files;
