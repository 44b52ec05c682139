// A chart's .tgz, read and written in memory.

import { InputError } from '../../../base/errors/finding';
import { errorCode } from '../../../base/files';
import type { ChartFiles } from './files';

/** helm's own limit. */
export const MAX_CHART_BYTES = 100 * 1024 * 1024;
const BLOCK = 512;

export function unpack(archive: Uint8Array, label: string): ChartFiles {
  const { Parser } = require('tar') as typeof import('tar');
  const { gunzipSync } = require('node:zlib') as typeof import('node:zlib');
  const files: ChartFiles = new Map();
  const damaged = (cause: string): InputError =>
    new InputError({
      message: `${label} is not a chart archive: ${cause}`,
      fix: 'give a .tgz that `helm package` made',
    });
  let tar: Buffer;
  try {
    tar = gunzipSync(archive, { maxOutputLength: MAX_CHART_BYTES });
  } catch (error) {
    throw errorCode(error) === 'ERR_BUFFER_TOO_LARGE' ? tooLarge(label) : damaged('it is not gzip, or is cut short');
  }
  let failure: string | undefined;
  const parser = new Parser({
    onwarn: () => void (failure = 'it is not a whole tar file'),
    onReadEntry: (entry) => {
      const parts = entry.path
        .split(/[/\\]/)
        .slice(1)
        .filter((part) => part && part !== '.');
      const chunks: Buffer[] = [];
      if (parts.includes('..')) failure = 'a path in it leads out of the chart';
      else if (entry.type === 'File' && parts.length > 0)
        entry.on('end', () => files.set(parts.join('/'), Buffer.concat(chunks)));
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  parser.end(tar);
  if (failure || !files.has('Chart.yaml')) throw damaged(failure ?? 'it has no Chart.yaml');
  return files;
}

/** Without compression, since helm reads it at once. */
export function pack(files: ChartFiles): Buffer {
  const { Header, Pax } = require('tar') as typeof import('tar');
  const { gzipSync } = require('node:zlib') as typeof import('node:zlib');
  const blocks = [...files].flatMap(([name, content]) => {
    const path = `chart/${name}`;
    const header = Buffer.alloc(BLOCK);
    const needsPax = new Header({ path, type: 'File', mode: 0o644, size: content.length }).encode(header);
    return [
      ...(needsPax ? [new Pax({ path }).encode()] : []),
      header,
      content,
      Buffer.alloc(-content.length & (BLOCK - 1)),
    ];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level: 0 });
}

export function tooLarge(label: string): InputError {
  return new InputError({
    message: `the chart ${label} is larger than the limit of ${MAX_CHART_BYTES >> 20} MiB`,
    fix: 'list what is no part of it in .helmignore',
  });
}
