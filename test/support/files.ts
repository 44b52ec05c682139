import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

export const REPO = resolve(__dirname, '../..');

/** A new folder with these files, removed when the tests end. */
export function tempFolder(files = {}) {
  const folder = mkdtempSync(join(process.env.ARGOSMITH_TEST_ROOT, 't-'));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** Every file under a folder, as text by relative path. A local Secret counts once, under the name of its link. */
export function readTree(folder) {
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true }).sort() : [];
  return Object.fromEntries(
    paths
      .filter((path) => !path.includes('#local') && statSync(join(folder, path), { throwIfNoEntry: false })?.isFile())
      .map((path) => [path, readFileSync(join(folder, path), 'utf8')]),
  );
}
