// Files to text.

import { posix } from 'node:path';
import { groupBy } from '../base/data';
import { oncePerObject } from '../base/remember';
import type { Workspace } from '../base/workspace';
import type { OutputFile } from '../model/files';
import { isSecret } from '../model/object';
import type { FinalFile } from './deliveries';
import { ObjectTexts } from './object-texts';

const textsIn = oncePerObject((workspace: Workspace) => new ObjectTexts(workspace));

export function withText(files: readonly FinalFile[], prefix: string, workspace: Workspace): OutputFile[] {
  const texts = textsIn(workspace);
  const plain = files.filter(({ form }) => form === 'plain');
  for (const [folder, inside] of groupBy(plain, ({ path }) => posix.dirname(path))) {
    const objects = inside.flatMap((file) => (file.objects ?? []).map(({ object }) => object));
    texts.keep(
      prefix + folder,
      objects.filter((object) => !isSecret(object)),
    );
  }
  return files.map(({ objects, ...file }) => ({
    ...file,
    path: prefix + file.path,
    content: file.resources[0].sealed ?? (objects && texts.of(objects.map(({ object }) => object))),
  }));
}
