// The files in crds/ are no templates, and often most of a chart. They are read once, and helm is only asked which
// subcharts are on: each chart with such files gets one more template, whose object stands for them.

import { InputError } from '../../../base/errors/finding';
import type { OutputReader, Rendered } from '../read-output';
import type { ChartFiles } from './files';
import { chartsIn, type ChartTree } from './tree';

/** What helm installs before it renders. */
export const CRD_FILE = /^(charts\/[^/]+\/)*crds\/.*\.(ya?ml|json)$/i;
const SIGN_FILE = 'templates/argosmith-crds.yaml';

export interface CrdFolder {
  /** That of its chart. */
  readonly folder: string;
  readonly objects: readonly Rendered[];
  /** A file is malformed, or it is a library's, whose templates helm does not render. helm then prints all of them. */
  readonly needsHelm: boolean;
}

export function readCrdFolders(files: ChartFiles, tree: ChartTree, reader: OutputReader): CrdFolder[] {
  const crdFiles = [...files].filter(([file]) => CRD_FILE.test(file));
  return chartsIn(tree).flatMap(({ folder, isLibrary }) => {
    const own = crdFiles.filter(([file]) => file.startsWith(`${folder}crds/`));
    const read = own.map(([, bytes]) => readFile(bytes, reader));
    const objects = read.flatMap((some) => some ?? []);
    return own.length > 0 ? [{ folder, objects, needsHelm: isLibrary || read.includes(undefined) }] : [];
  });
}

/** What is wrong with a file is said once helm has printed it. */
function readFile(bytes: Buffer, reader: OutputReader): Rendered[] | undefined {
  try {
    return reader.read(bytes);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function signTemplates(folders: readonly CrdFolder[]): [file: string, text: string][] {
  return folders.map(({ folder }, index) => [
    folder + SIGN_FILE,
    `apiVersion: v1\nkind: CrdFolder\nmetadata:\n  name: "${index}"\n`,
  ]);
}

/** What helm rendered without the signs, and before it the objects that they stand for among `folders`. */
export function withCrdFolders(rendered: readonly Rendered[], folders: readonly CrdFolder[]): Rendered[] {
  const isSign = ({ source }: Rendered): boolean => source.endsWith(`/${SIGN_FILE}`);
  const indices = rendered.filter(isSign).map(({ object }) => Number(object.metadata.name));
  return [
    ...indices.sort((a, b) => a - b).flatMap((index) => folders[index]?.objects ?? []),
    ...rendered.filter((each) => !isSign(each)),
  ];
}
