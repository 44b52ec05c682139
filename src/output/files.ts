// The files that hold no object, and all objects as one stream.

import { HEADER, type ClusterRendering, type OutputFile } from '../model/files';
import { LOCAL_SUFFIX, MOVED_FILE, MOVED_TEXT } from '../model/paths';

/** Lists the files that cannot carry the header, because any change breaks their MAC. */
export const ENCRYPTED_INDEX = '.encrypted-files';

/** Every file of the output folder. Unless `isWhole`, only those in the clusters' own folders. */
export function withHousekeeping(clusters: readonly ClusterRendering[], isWhole: boolean): OutputFile[] {
  const isAllInClusters = isWhole && clusters.every(({ prefix }) => prefix);
  const top = isAllInClusters ? topFiles(clusters.some(({ settings }) => settings.repo)) : [];
  return [...top, ...clusters.flatMap(({ prefix, files }) => [...housekeepingFiles(prefix, files), ...files])];
}

/** The files beside the objects of one cluster. */
function housekeepingFiles(prefix: string, files: readonly OutputFile[]): OutputFile[] {
  const encrypted = files
    .filter(({ form }) => form === 'sops' || form === 'sealed')
    .map(({ path }) => path.slice(prefix.length));
  const links = files.filter(({ form }) => form === 'local').map(({ path }) => `!/${path.slice(prefix.length)}`);
  return [
    // Only the links are committed, and no file with such a name that holds a Secret itself.
    textFile(`${prefix}.gitignore`, [`*${LOCAL_SUFFIX}`, ...links].join('\n')),
    ...(encrypted.length > 0 ? [textFile(prefix + ENCRYPTED_INDEX, encrypted.join('\n'))] : []),
  ];
}

/** The files at the top of an output folder whose objects are all in clusters' folders. */
function topFiles(hasRepo: boolean): OutputFile[] {
  return [...housekeepingFiles('', []), ...(hasRepo ? [textFile(MOVED_FILE, MOVED_TEXT)] : [])];
}

function textFile(path: string, text: string): OutputFile {
  return { path, form: 'plain', resources: [], content: `${HEADER}${text}\n` };
}

/** The objects of the committed files as one YAML stream. */
export function streamOf(files: readonly OutputFile[]): string {
  const texts = files
    .filter(({ form, resources, content }) => form !== 'local' && resources.length > 0 && content)
    .map(({ content }) => String(content));
  return texts
    .map((text) => `${text.startsWith('---') ? '' : '---\n'}${text}${text.endsWith('\n') ? '' : '\n'}`)
    .join('');
}
