// The files of a chart, from its folder or its archive, as helm would load them.

import { existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { compareText } from '../../../base/data';
import { InputError, RunError } from '../../../base/errors/finding';
import { decodeText, readInputFile, readTextFile } from '../../../base/files';
import { sha256, sha256OfFiles } from '../../../base/hash';
import { MAX_CHART_BYTES, tooLarge, unpack } from './archive';

/** By path within the chart, with forward slashes. */
export type ChartFiles = Map<string, Buffer>;

/** The files of a chart's folder, or the bytes of its archive. */
export type ChartContent = ChartFiles | Uint8Array;

/** Also a folder or archive on disk. */
export type ChartLocation = ChartContent | string;

const MAX_SUBCHART_DEPTH = 10;
const NEVER_CHART_FILES = new Set(['.git', '.argosmith']);

/** Packed subcharts are unpacked, so that every template is a file of its own. */
export function loadChart(location: ChartLocation): { files: ChartFiles } {
  const [content, label] = typeof location === 'string' ? [readChart(location), location] : [location, 'the chart'];
  const files = ArrayBuffer.isView(content) ? unpack(content, label) : content;
  return { files: withSubchartsUnpacked(withPlainText(files, label), label, 0) };
}

/** A hash of the content, never of times or sizes, so that it cannot be stale. An archive's is that of its bytes. */
export function digestOf(content: ChartContent): string {
  return `sha256:${ArrayBuffer.isView(content) ? sha256(content) : sha256OfFiles(content)}`;
}

function readChart(path: string): ChartContent {
  return isFolder(path) ? readFolder(path) : readArchive(path);
}

export function isFolder(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new RunError({ message: `there is no chart at ${path}`, fix: 'check chart.path' });
  return stats.isDirectory();
}

export function readArchive(path: string): Buffer {
  if (statSync(path).size > MAX_CHART_BYTES) throw tooLarge(path);
  return readFileSync(path);
}

export function readFolder(folder: string): ChartFiles {
  if (!existsSync(join(folder, 'Chart.yaml')))
    throw new InputError({ message: `${folder} has no Chart.yaml`, fix: "point chart.path at the chart's own folder" });
  const isIgnored = ignoreRules(join(folder, '.helmignore'));
  const files: ChartFiles = new Map();
  let size = 0;
  const walk = (prefix: string, parents: readonly string[]): void => {
    const real = realpathSync.native(join(folder, prefix));
    if (parents.includes(real))
      throw new InputError({
        place: { file: join(folder, prefix) },
        message: 'this link leads back to a folder above it',
        fix: 'remove it, or add it to .helmignore',
      });
    for (const entry of readdirSync(real, { withFileTypes: true }).sort((a, b) => compareText(a.name, b.name))) {
      const [name, file] = [prefix + entry.name, join(real, entry.name)];
      const kind = entry.isSymbolicLink() ? statSync(file, { throwIfNoEntry: false }) : entry;
      if (NEVER_CHART_FILES.has(entry.name) || isIgnored(name, Boolean(kind?.isDirectory()))) continue;
      if (kind?.isDirectory()) walk(`${name}/`, [...parents, real]);
      else if (!kind?.isFile())
        throw new InputError({
          place: { file },
          message: 'this is neither a file nor a folder',
          fix: 'remove it, or add it to .helmignore',
        });
      else files.set(name, readInputFile(file));
      if ((size += files.get(name)?.length ?? 0) > MAX_CHART_BYTES) throw tooLarge(folder);
    }
  };
  walk('', []);
  return files;
}

/** As in helm, a rule that starts with ! ignores everything that it does not match. */
function ignoreRules(file: string): (name: string, isDirectory: boolean) => boolean {
  const lines = existsSync(file)
    ? readTextFile(file)
        .split('\n')
        .map((line) => line.trim())
        .filter((line) => line && !line.startsWith('#'))
    : [];
  const rules = lines.map((line) => {
    const picomatch = require('picomatch') as typeof import('picomatch');
    const glob = line.replace(/^!|\/$/g, '');
    const matches = picomatch(glob.replace(/^\//, '').replace(/[(){}|]/g, '\\$&') || '/', {
      dot: true,
      noglobstar: true,
      nonegate: true,
      windows: false,
    });
    return (name: string, isDirectory: boolean) =>
      line.startsWith('!') !==
      ((isDirectory || !line.endsWith('/')) && matches(glob.includes('/') ? name : posix.basename(name)));
  });
  return (name, isDirectory) => /^templates\/\.[^/]+$/.test(name) || rules.some((rule) => rule(name, isDirectory));
}

/** A checkout with CRLF line ends would change every checksum annotation. Chart.yaml tells whether this is one. */
function withPlainText(files: ChartFiles, path: string): ChartFiles {
  const isCrlf = files.get('Chart.yaml')?.includes('\r\n');
  return new Map(
    [...files].map(([name, bytes]) => {
      if (
        /(^|\/)(Chart\.yaml$|values\.yaml$|templates\/)/.test(name) &&
        /^(fffe|feff|efbb)/.test(bytes.toString('hex', 0, 2))
      ) {
        return [name, Buffer.from(decodeText(bytes, join(path, name)).replaceAll('\r\n', '\n'))];
      }
      return [
        name,
        isCrlf && !bytes.includes(0) ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes,
      ];
    }),
  );
}

function withSubchartsUnpacked(files: ChartFiles, label: string, depth: number): ChartFiles {
  let size = 0;
  return new Map(
    [...files].flatMap(([name, bytes]) => {
      if (!/^(charts\/[^/]+\/)*charts\/[^/_.][^/]*\.tgz$/.test(name) || depth >= MAX_SUBCHART_DEPTH)
        return [[name, bytes] as const];
      const inner = [...withSubchartsUnpacked(unpack(bytes, `${label}/${name}`), `${label}/${name}`, depth + 1)];
      if ((size += inner.reduce((sum, [, { length }]) => sum + length, 0)) > MAX_CHART_BYTES) throw tooLarge(label);
      return inner.map(([path, content]) => [`${name}.d/${path}`, content] as const);
    }),
  );
}
