// Images that change. Operators get those of their pods in arguments, variables and custom resources, so all count.

import { compareText, groupBy, mapLeaves } from '../../../base/data';
import { describe, isCrd } from '../../../model/object';
import type { FieldChange, Step } from '../fields';
import type { ObjectChange } from '../objects';
import type { Entry } from './model';
import { noteOnStep } from './steps';

interface Image {
  readonly text: string;
  readonly repository: string;
  /** Its tag, digest or both. */
  readonly version: string;
}

interface Move {
  readonly before?: Image;
  readonly after: Image;
}

const IMAGE_KEY = /^image(Name)?$/;
/** Under any other key, a word is an image if it has a path, and a digest or a tag with a digit in it. */
const IMAGE_WORD = /^[a-z\d][\w.-]*(:\d+)?(\/[a-z\d][\w.-]*)+(:(?=[\w.-]*\d)\w[\w.-]*(@sha256:\w+)?|@sha256:\w+)$/;
const MAX_IMAGE_LENGTH = 400;

export function imageEntries(changes: readonly ObjectChange[]): Entry[] {
  const moves = changes
    .filter(({ object }) => !isCrd(object))
    .flatMap((change) => movesIn(change).map((move) => ({ ...move, name: describe(change.object) })));
  const groups = [...groupBy(moves, ({ before, after }) => `${before?.text} ${after.text}`).values()];
  groups.sort(([a], [b]) => compareText(a.after.text, b.after.text));
  return groups.map((same): Entry => {
    const [{ before, after }] = same;
    const common = { topic: 'image', objects: [...new Set(same.map(({ name }) => name))] } as const;
    if (!before) return { ...common, type: 'added', subject: after.repository, after: after.version };
    const note = noteOnStep(before.version, after.version);
    const target = before.repository === after.repository ? after.version : after.text;
    return { ...common, type: 'changed', subject: before.repository, before: before.version, after: target, note };
  });
}

/** A field that holds one image before and after, and nothing else. */
export function isImageChange({ path, before, after }: FieldChange): boolean {
  return [before, after].every((value) => value !== undefined && imagesIn(value, path)[0]?.text === value);
}

function movesIn({ type, object, fields }: ObjectChange): Move[] {
  if (type === 'added') return imagesIn(object, []).map((after) => ({ after }));
  const sides = fields.map(({ path, before, after }) => [imagesIn(before, path), imagesIn(after, path)]);
  const earlier = sides.flatMap(([before]) => before);
  return sides.flatMap(([before, after], index) => {
    if (isImageChange(fields[index])) return [{ before: before[0], after: after[0] }];
    const nameOf = ({ repository }: Image): string | undefined => repository.split('/').at(-1);
    return after
      .filter(({ text }) => !earlier.some((old) => old.text === text))
      .map((image) => ({ before: [...before, ...earlier].find((old) => nameOf(old) === nameOf(image)), after: image }));
  });
}

function imagesIn(value: unknown, path: readonly Step[]): Image[] {
  const texts: string[] = [];
  mapLeaves(value, (leaf, inner) => {
    if (typeof leaf !== 'string' || !leaf) return;
    if (IMAGE_KEY.test(String(inner.at(-1) ?? path.at(-1))) && !/\s/.test(leaf)) texts.push(leaf);
    else if (leaf.includes('/'))
      for (const word of leaf.split(/[\s"'=,]+/))
        if (word.length < MAX_IMAGE_LENGTH && IMAGE_WORD.test(word)) texts.push(word);
  });
  return texts.map((text) => {
    const [name, digest] = text.split('@');
    const colon = name.indexOf(':', name.lastIndexOf('/') + 1);
    const repository = colon < 0 ? name : name.slice(0, colon);
    return { text, repository, version: colon < 0 ? (digest ?? 'latest') : text.slice(colon + 1) };
  });
}
