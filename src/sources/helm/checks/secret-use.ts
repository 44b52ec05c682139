// A secret takes its placeholder's place after the render, which is right only if the chart passed the placeholder on
// as it was. So the chart is rendered with other stand-ins: once those are swapped back, nothing but checksums may
// differ.

import { formatPath, getPath, type Data, type FieldPath } from '../../../base/data';
import { sha256 } from '../../../base/hash';
import { toJsonText } from '../../../base/json';
import { describe, isSecret, type KubeObject } from '../../../model/object';
import type { Alphabet, Outcome, Placeholder, ValueProblem } from '../job';
import { swapInObject, swapInValues } from '../placeholders';
import { isAllowedUnused } from '../values';
import { differences, type Trial } from './compare';

export interface SecretUse extends Pick<Outcome, 'alphabets'> {
  readonly problems: ValueProblem[];
}

/** What each stand-in holds besides letters. All are long, which shows a chart that cuts them. */
const FILLINGS = { any: '"\'\\ <&>#%,;{}\n+/=@:', url: '+/=@:', word: '' };
const LENGTHENING = 'zY'.repeat(130);
const OWN_SECRET =
  "make the Secret yourself with the finished value, and name it in the chart's values, " +
  'which often have a key such as existingSecret';

export function secretUse({ job, objects, probe }: Trial): SecretUse {
  /** The fields that the chart derives from these secrets. Undefined if it refuses the stand-ins. */
  function derivedFields(
    placeholders: readonly Placeholder[],
    filling: string,
    padding = LENGTHENING,
  ): FieldPath[] | undefined {
    const pairs = placeholders.map(
      ({ text, isPlain }) => [text, `Q${isPlain ? '' : filling}${padding}${sha256(text).slice(0, 31)}`] as const,
    );
    const [values, ownValues] = swapInValues([job.values, job.ownValues], new Map(pairs)) as Data[];
    const back = new Map(pairs.map(([text, standIn]) => [standIn, text]));
    const other = probe({ values, ownValues })?.map((object) => swapInObject(object, back));
    return other && differences(objects, other).filter((path) => !isChecksum(getPath(objects, path), path));
  }

  const alphabets: Record<string, Alphabet> = {};
  const isFaithful = job.placeholders.length === 0 || derivedFields(job.placeholders, FILLINGS.any)?.length === 0;
  function check(placeholder: Placeholder): ValueProblem[] {
    const { path, text } = placeholder;
    // A schema may limit the length.
    const derived = isFaithful
      ? []
      : (derivedFields([placeholder], FILLINGS.word) ?? derivedFields([placeholder], FILLINGS.word, '') ?? [[]]);
    if (derived.length > 0) return [transformed(path, derived[0], objects)];
    if (!isAllowedUnused(job, path) && !objects.some((object) => holds(object, text))) {
      return [
        {
          path,
          message: 'is a SecretValue that the chart puts into no Secret as it is',
          fix: `turn on the feature that uses it, or remove it. If the chart hashes it, ${OWN_SECRET}`,
        },
      ];
    }
    if (isFaithful || placeholder.isPlain) return [];
    const [withAny, withUrl] = [FILLINGS.any, FILLINGS.url].map((filling) => derivedFields([placeholder], filling, ''));
    if (withAny?.length !== 0) alphabets[text] = withUrl?.length === 0 ? 'url' : 'word';
    return [];
  }
  return { problems: job.placeholders.flatMap(check), alphabets };
}

function isChecksum(value: unknown, path: FieldPath): boolean {
  return (path.at(-2) === 'annotations' || path.at(-2) === 'labels') && /^[\da-f]{6,}$/.test(String(value));
}

function holds(object: KubeObject, text: string): boolean {
  return toJsonText(swapInObject(object, new Map([[text, '']]))) !== toJsonText(object);
}

function transformed(path: FieldPath, [index, ...field]: FieldPath, objects: readonly KubeObject[]): ValueProblem {
  const object = getPath(objects, [index]) as KubeObject | undefined;
  if (!object)
    return { path, message: 'is a SecretValue, but what the chart renders depends on its content', fix: OWN_SECRET };
  const where = `${formatPath(field)} of ${describe(object)}`;
  const deed = isSecret(object) ? `transforms it for ${where}` : `derives ${where} from it, which is no Secret`;
  return {
    path,
    message: `is a SecretValue, but the chart ${deed}`,
    fix: OWN_SECRET,
  };
}
