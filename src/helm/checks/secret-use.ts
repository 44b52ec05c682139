// A secret takes its placeholder's place after the render, which is right only if the chart passed the placeholder on as it was.
// So the chart is rendered with other stand-ins: once those are swapped back, nothing but checksums may differ.
import { describe, isSecret, type KubeObject } from '../../kube/object';
import { formatPath, getPath, type Data, type FieldPath } from '../../system/data';
import { sha256 } from '../../system/hash';
import { toJsonText } from '../../system/json';
import type { Alphabet, Job, Outcome, Placeholder, ValueProblem } from '../job';
import { swapInObject, swapInValues } from '../placeholders';
import { isAllowedUnused } from '../values';
import { differences, type Probe } from './compare';

export interface SecretUse extends Pick<Outcome, 'alphabets'> {
  readonly problems: ValueProblem[];
}

/** What each stand-in holds besides letters. All are long, which shows a chart that cuts them. */
const FILLINGS = { any: '"\'\\ <&>#%,;{}\n+/=@:', url: '+/=@:', word: '' };
const LENGTHENING = 'zY'.repeat(130);

export async function secretUse(job: Job, objects: readonly KubeObject[], probe: Probe): Promise<SecretUse> {
  /** The fields that the chart derives from these secrets. Undefined if it refuses the stand-ins. */
  const derivedFields = async (placeholders: readonly Placeholder[], filling: string, padding = LENGTHENING): Promise<FieldPath[] | undefined> => {
    const pairs = placeholders.map(({ text, isPlain }) => [text, `Q${isPlain ? '' : filling}${padding}${sha256(text).slice(0, 31)}`] as const);
    const [values, ownValues] = swapInValues([job.values, job.ownValues], new Map(pairs)) as Data[];
    const back = new Map(pairs.map(([text, standIn]) => [standIn, text]));
    const other = (await probe({ values, ownValues }))?.map((object) => swapInObject(object, back));
    return other && differences(objects, other).filter((path) => !isChecksum(getPath(objects, path), path));
  };

  const use = { problems: [] as ValueProblem[], alphabets: {} as Record<string, Alphabet> };
  const isFaithful = job.placeholders.length === 0 || (await derivedFields(job.placeholders, FILLINGS.any))?.length === 0;
  const problems = job.placeholders.map(async (placeholder): Promise<ValueProblem[]> => {
    const { path, text } = placeholder;
    // A schema may limit the length.
    const derived = isFaithful ? [] : ((await derivedFields([placeholder], FILLINGS.word)) ?? (await derivedFields([placeholder], FILLINGS.word, '')) ?? [[]]);
    if (derived.length > 0) return [transformed(path, derived[0], objects)];
    if (!isAllowedUnused(job, path) && !objects.some((object) => holds(object, text))) {
      return [{ path, message: 'is a SecretValue that the chart puts into no Secret', fix: 'turn on the feature that uses it, or remove it' }];
    }
    const passes = async (filling: string): Promise<boolean> => (await derivedFields([placeholder], filling, ''))?.length === 0;
    if (!isFaithful && !placeholder.isPlain && !(await passes(FILLINGS.any))) use.alphabets[text] = (await passes(FILLINGS.url)) ? 'url' : 'word';
    return [];
  });
  return { ...use, problems: (await Promise.all(problems)).flat() };
}

function isChecksum(value: unknown, path: FieldPath): boolean {
  return (path.at(-2) === 'annotations' || path.at(-2) === 'labels') && /^[\da-f]{6,}$/.test(String(value));
}

function holds(object: KubeObject, text: string): boolean {
  return toJsonText(swapInObject(object, new Map([[text, '']]))) !== toJsonText(object);
}

function transformed(path: FieldPath, [index, ...field]: FieldPath, objects: readonly KubeObject[]): ValueProblem {
  const object = getPath(objects, [index]) as KubeObject | undefined;
  const fix = "make the Secret yourself with the finished value, and name it in the chart's values, which often have a key such as existingSecret";
  if (!object) return { path, message: 'is a SecretValue, but what the chart renders depends on its content', fix };
  const where = `${formatPath(field)} of ${describe(object)}`;
  return { path, message: `is a SecretValue, but the chart ${isSecret(object) ? `transforms it for ${where}` : `derives ${where} from it, which is no Secret`}`, fix };
}
