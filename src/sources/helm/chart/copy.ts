// A chart as helm gets it: a private copy, with our edits.

import { applyEdits, type Volatility } from '../template/rewrite';
import { pack } from './archive';
import { signTemplates } from './crd-folders';
import type { ChartFiles } from './files';
import type { ChartProfile } from './profile';

export interface Variant {
  readonly volatility: Volatility;
  /** With the specs of CRDs left in, and so with the lines of the original. */
  readonly isWhole?: boolean;
}

/** Most charts need no other. */
export const QUICK: Variant = { volatility: 'fail' };

export function packCopy(
  files: ChartFiles,
  profile: ChartProfile,
  { volatility, isWhole }: Variant,
  added: readonly (readonly [file: string, text: string])[] = [],
): Buffer {
  const copy = new Map(files);
  for (const [file, bytes] of files) {
    const edits = (profile.edits.get(file) ?? []).filter(({ only = volatility }) => only === volatility);
    if (!isWhole) edits.push(...(profile.cuts.get(file) ?? []));
    if (edits.length > 0) copy.set(file, Buffer.from(applyEdits(bytes.toString('latin1'), edits), 'latin1'));
  }
  for (const [file, text] of [...profile.replaced, ...signTemplates(profile.crdFolders), ...added])
    copy.set(file, Buffer.from(text));
  return pack(copy);
}
