// All that we learn from a chart's files alone. It is cached by the chart's digest.

import { posix } from 'node:path';
import { withoutNulls, type Data } from '../../../base/data';
import { toYaml } from '../../../base/yaml/write';
import { apisAskedIn } from '../template/apis';
import type { Operand } from '../template/parse';
import { editsOf, isCoarse, tellingSnippets, type Edit } from '../template/rewrite';
import { traceChart, type Trace, type TracedChart } from '../template/trace';
import type { Observer } from '../template/tracer';
import type { CrdFolder } from './crd-folders';
import { specCuts, type SpecCut } from './crd-specs';
import type { ChartFiles } from './files';
import { withoutRemoteRefs } from './schema';
import { mayAskForApis, snippetsIn } from './snippets';
import { chartsIn, declaredValues, type ChartTemplate, type ChartTree } from './tree';

export interface ChartProfile extends Pick<ChartTree, 'name' | 'version' | 'appVersion'> {
  /** The folder of the chart and of each subchart. */
  readonly folders: readonly string[];
  readonly declared: Data;
  /** The APIs that it asks for. Undefined if it may ask for any. */
  readonly asks?: readonly string[];
  /** Our parser knows all of its syntax. If not, only repeated renders show that it gives the same each time. */
  readonly isUnderstood: boolean;
  /** It may call a function whose runs often agree by chance. */
  readonly hasCoarseChance: boolean;
  /** Of the texts that it may hand to `tpl`, one for each kind of call that we have to know of. */
  readonly snippets: readonly string[];
  /** By file: the changes to each template, the CRD specs to cut out, and the text that helm gets in its place. */
  readonly edits: ReadonlyMap<string, readonly Edit[]>;
  readonly cuts: ReadonlyMap<string, readonly SpecCut[]>;
  readonly replaced: ReadonlyMap<string, string>;
  readonly crdFolders: readonly CrdFolder[];
}

export interface ChartTrace extends Trace {
  /** Every name and literal in the templates' actions. */
  readonly words: ReadonlySet<string>;
}

export function profileOf(files: ChartFiles, tree: ChartTree, crdFolders: readonly CrdFolder[]): ChartProfile {
  const charts = chartsIn(tree);
  const templates = charts.flatMap((chart) => chart.templates);
  const snippets = snippetsOf(tree, files);
  const literals = literalsIn(templates);
  const isUnderstood = templates.every((template) => template.isUnderstood);
  const hasCoarseChance = templates.some(({ commands }) => commands.some((command) => command.some(isCoarse)));
  const cuts = isUnderstood ? templateCuts(templates, [...literals, ...snippets]) : [];
  return {
    name: tree.name,
    version: tree.version,
    appVersion: tree.appVersion,
    folders: charts.map(({ folder }) => folder),
    declared: declaredValues(tree),
    asks: !isUnderstood || snippets.some(mayAskForApis) ? undefined : apisAskedIn(templates),
    isUnderstood,
    hasCoarseChance: hasCoarseChance || !isUnderstood,
    snippets: tellingSnippets([...snippets, ...snippetsIn(literals)]),
    edits: new Map(templates.map((template) => [template.file, editsOf(template)])),
    cuts: new Map(cuts.filter(([, { length }]) => length > 0)),
    replaced: new Map(charts.flatMap((chart) => replacedIn(chart, files))),
    crdFolders,
  };
}

/** With `userSnippets`, it includes what the templates in the user's own values read. */
export function traceOf(
  files: ChartFiles,
  tree: ChartTree,
  userSnippets: readonly string[] = [],
  observe?: Observer,
): ChartTrace {
  const trace = traceChart(withoutNotes(tree), [...snippetsOf(tree, files), ...userSnippets], observe);
  return { ...trace, words: wordsIn(chartsIn(tree).flatMap(({ templates }) => templates)) };
}

function wordsIn(templates: readonly ChartTemplate[]): Set<string> {
  const words = new Set(literalsIn(templates).flatMap((text) => (/\s/.test(text) ? [] : [text, ...text.split('.')])));
  eachOperand(templates, ({ fields }) => fields.forEach((field) => words.add(field)));
  return words;
}

function literalsIn(templates: readonly ChartTemplate[]): string[] {
  const literals = new Set<string>();
  eachOperand(templates, ({ term }) => term.kind === 'text' && literals.add(term.name));
  return [...literals];
}

function eachOperand(templates: readonly ChartTemplate[], visit: (operand: Operand) => unknown): void {
  for (const { commands } of templates) for (const command of commands) command.forEach(visit);
}

/** A file that another one includes, for a checksum say, must stay whole. */
function templateCuts(templates: readonly ChartTemplate[], texts: readonly string[]): [string, SpecCut[]][] {
  const isIncluded = (file: string): boolean => {
    const { name, base } = posix.parse(file);
    return texts.some((text) => text === name || text.includes(base));
  };
  return templates.map(({ file, source, texts: spans }) => {
    const cuts = specCuts(source, spans);
    return [file, cuts.length > 0 && isIncluded(file) ? [] : cuts];
  });
}

function replacedIn({ folder, values, subcharts }: ChartTree, files: ChartFiles): [string, string][] {
  const schema = withoutRemoteRefs(files.get(`${folder}values.schema.json`));
  const replaced: [string, string][] = schema ? [[`${folder}values.schema.json`, schema]] : [];
  if (values) replaced.push([`${folder}values.yaml`, toYaml(withoutNullDefaults(values, subcharts))]);
  return replaced;
}

function snippetsOf(tree: ChartTree, files: ChartFiles): string[] {
  const loose = [...files].filter(
    ([name, bytes]) =>
      !/(^|\/)(templates\/|crds\/|ci\/|values\.(yaml|schema\.json)$|README)/.test(name) && bytes.includes('{{'),
  );
  return [...chartsIn(tree).flatMap(({ values }) => snippetsIn(values)), ...loose.map(([, bytes]) => bytes.toString())];
}

/** The notes make no object, and often name old keys in order to warn of them. */
function withoutNotes({ templates, switches, conditions, subcharts }: ChartTree): TracedChart {
  return {
    switches,
    conditions,
    templates: templates.map((template) =>
      template.file.endsWith('NOTES.txt') ? { ...template, body: [] } : template,
    ),
    subcharts: new Map([...subcharts].map(([key, subchart]) => [key, withoutNotes(subchart)])),
  };
}

/**
 * Helm 4 drops the defaults that are null and Helm 3 keeps them. Under a subchart's key, null removes a default of that
 * chart in both.
 */
function withoutNullDefaults(values: Data, subcharts: ChartTree['subcharts']): Data {
  const ofSubcharts = Object.entries(values).filter(([key, value]) => value !== null && subcharts.has(key));
  return { ...withoutNulls(values), ...Object.fromEntries(ofSubcharts) };
}
