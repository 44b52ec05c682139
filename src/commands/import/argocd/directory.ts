// A folder of plain YAML as Manifests.

import { posix } from 'node:path';
import { compareText } from '../../../base/data';
import { ArgosmithError } from '../../../base/errors/finding';
import { readTextFile } from '../../../base/files';
import { matchesGlob } from '../../../checks/argocd/matching';
import { findManifestFiles } from '../../../model/manifests';
import type { Piece } from '../trial';
import { Unconvertible } from '../unconvertible';
import { mapAt, textAt } from './model';
import type { SourceContext } from './sources';

/** Undefined if Argo CD finds no object there. */
export function directoryPiece({ source, checkout }: SourceContext, folder: string): Piece | undefined {
  const options = mapAt(source, 'directory');
  const [include, exclude] = [textAt(options, 'include'), textAt(options, 'exclude')];
  const files = checkout.filesIn(folder).filter((file) => {
    const inner = posix.relative(folder, file);
    const isPicked = (!include || matchesGlob(include, inner)) && !(exclude && matchesGlob(exclude, inner));
    return /\.(ya?ml|json|jsonnet)$/.test(file) && (options.recurse === true || !inner.includes('/')) && isPicked;
  });
  if (files.some((file) => file.endsWith('.jsonnet'))) throw new Unconvertible('it holds Jsonnet');
  const read = files.filter((file) => holdsObjects(readTextFile(checkout.absolute(file))));
  if (read.length === 0) return undefined;

  // The shortest way to name exactly these files. At the top, any pattern would also take the project's own.
  const path = checkout.fromProject(folder);
  const wanted = String(read.map((file) => checkout.absolute(file)).sort(compareText));
  const patterns = [path, ...['*.yaml', '*.yml', '*.{yaml,yml}', '**/*.yaml'].map((glob) => `${path}/${glob}`)];
  const pattern = /^[./]+$/.test(path)
    ? undefined
    : patterns.find((candidate) => String(filesOf(candidate)) === wanted);
  const list = read.map((file) => checkout.fromProject(file));
  return { className: 'Manifests', props: { path: pattern ?? (list.length === 1 ? list[0] : list) }, removed: [] };
}

/** Argo CD passes over a file that does not look like objects. */
function holdsObjects(text: string): boolean {
  const hasKey = (key: string): boolean => new RegExp(`^[^#\\n]*\\b${key}"?\\s*:`, 'm').test(text);
  return ['apiVersion', 'kind', 'metadata'].every(hasKey) && !text.includes('+argocd:skip-file-rendering');
}

function filesOf(pattern: string): string[] {
  try {
    return findManifestFiles(pattern, '.');
  } catch (error) {
    if (error instanceof ArgosmithError) return [];
    throw error;
  }
}
