// ARGOSMITH_TYPED_CHARTS holds folders of public charts, each with its dependencies. Figures are printed by folder.

import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { formatPath, getPath, isRecord } from '../../../src/base/data';
import { parseYaml } from '../../../src/base/yaml/read';
import { keysReadBy } from '../../../src/commands/types/values/files';
import { HelmRelease } from '../../../src/index';
import { loadChart } from '../../../src/sources/helm/chart/files';
import { testApp } from '../../support/app';
import { describeWith } from '../../support/programs';
import { complaintsAbout } from './support';

const ROOT = process.env.ARGOSMITH_TYPED_CHARTS;
const SEEDS_PER_CHART = 100;
const namesIn = (folder) => (folder && existsSync(folder) ? readdirSync(folder).sort() : []);
const only = (path, value) =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : { [key]: inner }), value);

function leavesOf(value, path = []) {
  const entries = Array.isArray(value) ? [...value.entries()] : Object.entries(isRecord(value) ? value : {});
  return entries.length > 0 ? entries.flatMap(([key, item]) => leavesOf(item, [...path, key])) : [{ path, value }];
}

/** Keys with a default, which a template names in full. That is read from the text, not from our tracer or types. */
function seedsOf(files, defaults) {
  const templates = [...files].filter(([name]) => name.startsWith('templates/') && !name.endsWith('NOTES.txt'));
  const named = new Set(templates.flatMap(([, text]) => String(text).match(/(?<=\.Values\.)\w+(\.\w+)*/g) ?? []));
  const keys = [...named].map((name) => name.split('.')).filter((path) => (getPath(defaults, path) ?? null) !== null);
  if (keys.length === 0) return [];
  const seed = fc.tuple(fc.constantFrom(...keys), fc.nat(), fc.boolean());
  return fc.sample(seed, { seed: 1, numRuns: SEEDS_PER_CHART, unbiased: true }).map(([path, dice, isTypo]) => {
    const [key, value] = [path.at(-1), getPath(defaults, path)];
    const at = dice % key.length;
    const typo =
      dice % 2 && key.length > 3 ? key.slice(0, at) + key.slice(at + 1) : key.slice(0, at + 1) + key.slice(at);
    const shapes = Array.isArray(value) ? [{ a: 'b' }, 5] : isRecord(value) ? [['a'], 5] : [{ a: 'b' }, ['a']];
    return isTypo ? only([...path.slice(0, -1), typo], value) : only(path, shapes[dice % 2]);
  });
}

/** The keys that a render with real helm shows to have no effect. */
function deadKeys(folder, file) {
  const app = testApp();
  new HelmRelease(app, 'release', { chart: { path: folder }, valuesFiles: [file] });
  try {
    return app.render() && [];
  } catch ({ findings }) {
    return findings.flatMap(({ message }) => /^values\.(\S+) (has no effect|is a \w+, but)/.exec(message)?.[1] ?? []);
  }
}

describeWith(['ARGOSMITH_TYPED_CHARTS', 'helm'], 'public charts', () => {
  describe.each(ROOT ? namesIn(ROOT) : ['none'])('%s', (set) => {
    const total = { charts: 0, files: 0, values: 0, dead: 0, refused: 0, seeds: 0, caught: 0 };

    test.each(ROOT ? namesIn(join(ROOT, set)) : ['none'])('%s takes its own values files', (name) => {
      const folder = join(ROOT, set, name);
      const { files } = loadChart(folder);
      const ci = namesIn(join(folder, 'ci')).filter((file) => /\.ya?ml$/.test(file));
      const documents = ['values.yaml', ...ci.map((file) => `ci/${file}`)].flatMap((file) =>
        parseYaml(readFileSync(join(folder, file), 'utf8'), file, { duplicateKeys: true }).map(({ value }) => ({
          file,
          value,
        })),
      );
      // The compiler stops at the first unknown key of an object, so each value is tried alone as well.
      const leaves = documents.flatMap(({ file, value }) => leavesOf(value).map((leaf) => ({ file, ...leaf })));
      const seeds = seedsOf(files, documents[0].value);
      const cases = [...documents.map(({ value }) => value), ...leaves.map(({ path, value }) => only(path, value))];
      const complaints = complaintsAbout(files, [...cases, ...seeds], keysReadBy(cases.slice(1, documents.length)));

      const failed = leaves.flatMap((leaf, index) => {
        const complaint = complaints[documents.length + index];
        return complaint ? [{ file: leaf.file, key: formatPath(leaf.path), complaint }] : [];
      });
      const dead = new Map(
        [...new Set(failed.map(({ file }) => file))].map((file) => [file, deadKeys(folder, join(folder, file))]),
      );
      const isDead = ({ file, key }) =>
        dead.get(file).some((name) => `${key}.`.replaceAll('[', '.[').startsWith(`${name}.`.replaceAll('[', '.[')));
      const refused = [
        ...failed.filter((leaf) => !isDead(leaf)),
        ...documents.flatMap(({ file }, index) =>
          complaints[index] && !dead.has(file) ? [{ file, key: '', complaint: complaints[index] }] : [],
        ),
      ];
      const missed = seeds.filter((_seed, index) => !complaints[cases.length + index]);
      if (process.env.ARGOSMITH_DEBUG)
        process.stderr.write(
          `missed in ${name}: ${[...new Set(missed.map((seed) => JSON.stringify(seed).slice(0, 90)))].join(' ')}\n`,
        );
      const counts = {
        charts: 1,
        files: ci.length + 1,
        values: leaves.length,
        dead: failed.filter(isDead).length,
        refused: refused.length,
        seeds: seeds.length,
        caught: seeds.length - missed.length,
      };
      for (const key of Object.keys(total)) total[key] += counts[key];
      expect(refused.map(({ file, key, complaint }) => `${file} ${key}: ${complaint}`)).toEqual([]);
    });

    test('catches 95% of seeded typos and wrong shapes', () => {
      process.stderr.write(`${set}: ${JSON.stringify(total)}\n`);
      expect(total.caught / total.seeds).toBeGreaterThanOrEqual(0.95);
    });
  });
});
