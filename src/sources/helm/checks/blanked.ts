// Text with {{ }} that is meant for another program, in a value that the chart runs through `tpl`.

import { getPath, mapLeaves, type FieldPath } from '../../../base/data';
import { toJsonText } from '../../../base/json';
import { isSecret, type KubeObject } from '../../../model/object';
import type { Job, ValueProblem } from '../job';
import { parseTemplate, type Node, type Operand, type Pipeline } from '../template/parse';
import { applyEdits } from '../template/rewrite';
import { isAllowedUnused } from '../values';
import { passing, rendersAlike, valuesSeen, type Change, type Trial } from './compare';

/** What the dot of a chart's template holds. */
const BUILT_IN = new Set(['Values', 'Release', 'Chart', 'Capabilities', 'Template', 'Files', 'Subcharts']);
const ESCAPE = 'if the braces are meant for another program, write {{ "{{" }} for each {{';

/** A field in one of the user's texts that stands for nothing if the chart fills it in. */
interface Suspect {
  readonly path: FieldPath;
  readonly text: string;
  readonly field: Operand;
}

export function blankedTemplates(trial: Trial): ValueProblem[] {
  const { job, chart, objects } = trial;
  const { declared } = chart.profile;
  const texts = templatesIn(job).filter(([path, text]) => text !== getPath(declared, path));
  if (texts.length === 0) return [];
  const valueAt = valuesSeen(job, declared);
  const nameOf = ({ text, field }: Suspect): string => text.slice(field.start, field.end);
  const output = objects.map(textOf).join('\n');
  const suspects = texts.flatMap(([path, text]) => {
    const isSet = (keys: FieldPath): boolean => [keys, [path[0], ...keys]].some((at) => valueAt(at) !== undefined);
    const missing = missingFields(parseTemplate(text).body, isSet).map((field) => ({ path, text, field }));
    return missing.find((suspect) => !output.includes(nameOf(suspect))) ?? [];
  });

  // With another name nothing changes, so the field is blank. With other text something does, so the value is in use.
  const renamed = ({ path, text, field: { end } }: Suspect): Change => [
    path,
    applyEdits(text, [{ start: end, end, text: 'Renamed' }]),
  ];
  const escaped = ({ path, text }: Suspect): Change => [path, text.replaceAll('{{', '{{ "{{" }}')];
  const blank = passing(suspects, (group) => rendersAlike(trial, group.map(renamed)));
  const unused = passing(blank, (group) => rendersAlike(trial, group.map(escaped)));
  return blank
    .filter((suspect) => !unused.includes(suspect))
    .map((suspect) => ({
      path: suspect.path,
      message: `is a template to this chart, which puts nothing in place of ${nameOf(suspect)}`,
      fix: suspect.field.fields[0] === 'Values' ? `set that value or, ${ESCAPE}` : ESCAPE,
    }));
}

/** The values that helm quotes when `tpl` fails on them. */
export function refusedTemplates(job: Job, { message }: ValueProblem): ValueProblem[] {
  if (!message.includes('error calling tpl')) return [];
  const [, cause, culprit] =
    /(function "(\w+)" not defined)/.exec(message) ??
    /(undefined variable "(\$\w+)")/.exec(message) ??
    /executing "gotpl" at <(([.$][\w.]+))>/.exec(message) ??
    [];
  const reason = cause === culprit ? `there is no ${cause}` : cause;
  const holds = (text: string): boolean =>
    Array.from(text.matchAll(/\{\{[^]*?\}\}/g)).some(([action]) => action.includes(culprit));
  return (culprit ? templatesIn(job) : [])
    .filter(([, text]) => holds(text))
    .map(([path]) => ({
      path,
      message: `is a template to this chart, and helm fails on it: ${reason}`,
      fix: `correct it or, ${ESCAPE}`,
    }));
}

/** With the content of a Secret decoded. */
function textOf(object: KubeObject): string {
  const encoded = isSecret(object) ? Object.values(object.data ?? {}) : [];
  return [toJsonText(object), ...encoded.map((text) => Buffer.from(String(text), 'base64').toString())].join('\n');
}

function templatesIn(job: Job): [FieldPath, string][] {
  const texts: [FieldPath, string][] = [];
  mapLeaves(job.values, (leaf, path) => {
    if (typeof leaf === 'string' && leaf.includes('{{') && !isAllowedUnused(job, path)) texts.push([path, leaf]);
  });
  return texts;
}

/** Fields that the chart's dot lacks, and values that are printed although nothing sets them. */
function missingFields(nodes: readonly Node[], isSet: (keys: FieldPath) => boolean): Operand[] {
  return nodes.flatMap((node) => {
    if (node.kind === 'text') return [];
    const operands = operandsIn(node.pipeline).filter(({ term, fields }) => isDot(term) && fields.length > 0);
    const isPrinted = node.kind === 'action' && node.pipeline.variables.length === 0 && isBare(node.pipeline);
    const own = operands.filter(({ fields: [first, ...keys] }) =>
      first === 'Values' ? isPrinted && !isSet(keys) : !BUILT_IN.has(first),
    );
    // Inside `with` and `range` the dot is another.
    return node.kind === 'if' ? [...own, ...missingFields([...node.body, ...node.otherwise], isSet)] : own;
  });
}

function isDot(term: Operand['term']): boolean {
  return term.kind === 'variable' && (term.name === '.' || term.name === '$');
}

function isBare({ commands: [first, ...others] }: Pipeline): boolean {
  return first?.length === 1 && others.every(([{ term }]) => term.kind === 'function' && /^s?quote$/.test(term.name));
}

function operandsIn({ commands }: Pipeline): Operand[] {
  return commands
    .flat()
    .flatMap((operand) => (operand.term.kind === 'group' ? operandsIn(operand.term.pipeline) : operand));
}
