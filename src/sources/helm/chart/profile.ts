// All that we learn from a chart's files alone. It is cached by the chart's digest.

import { posix } from 'node:path';
import { withoutNulls, mapLeaves, type Data } from '../../../base/data';
import { toYaml } from '../../../base/yaml/write';
import type { Command } from '../template/parse';
import type { Reads } from '../template/reads';
import { asksForApi, editsOf, isCoarse, isVolatile, type Edit } from '../template/rewrite';
import { traceReads, type TracedChart } from '../template/trace';
import { specCuts, type SpecCut } from './crd-specs';
import type { ChartFiles } from './files';
import { chartTree, chartsIn, declaredValues, type ChartTemplate, type ChartTree } from './tree';

export interface ChartProfile {
  readonly name: string;
  readonly version: string;
  /** The folder of the chart and of each subchart. */
  readonly folders: readonly string[];
  readonly declared: Data;
  readonly reads: Reads;
  /** Every name and literal in the templates' actions. */
  readonly words: ReadonlySet<string>;
  /** The APIs that it asks for. Undefined if it may ask for any. */
  readonly asks?: readonly string[];
  /** It calls a function whose runs often agree by chance. */
  readonly hasCoarseChance: boolean;
  /** By file: the changes to each template, the CRD specs in it, and the values named near its volatile calls. */
  readonly templates: ReadonlyMap<
    string,
    { readonly edits: readonly Edit[]; readonly cuts: readonly SpecCut[]; readonly pins: readonly string[] }
  >;
  /** By file: each values.yaml as helm gets it. */
  readonly valuesFiles: ReadonlyMap<string, string>;
}

const PIN_CONTEXT_LINES = 3;

export function profileOf(files: ChartFiles): ChartProfile {
  const tree = chartTree(files);
  const charts = chartsIn(tree);
  const templates = charts.flatMap((chart) => chart.templates);
  const commands = templates.flatMap((template) => template.commands);
  const snippets = snippetsOf(tree, files);
  const words = new Set(
    commands.flat().flatMap(({ term, fields }) => (term.kind === 'text' ? [term.name, ...fields] : fields)),
  );
  // A file that another one includes, for a checksum say, must stay whole.
  const mentions = [...words, ...snippets].join('\n');
  const isIncluded = (file: string): boolean =>
    mentions.includes(posix.basename(file)) || words.has(posix.parse(file).name);
  return {
    name: tree.name,
    version: tree.version,
    folders: charts.map(({ folder }) => folder),
    declared: declaredValues(tree),
    reads: traceReads(withoutNotes(tree), snippets),
    words,
    asks: snippets.some(mayAskForApis) ? undefined : apisAskedIn(commands),
    hasCoarseChance: commands.flat().some(isCoarse),
    templates: new Map(
      templates.map((template) => {
        const cuts = specCuts(template.source, template.texts);
        return [
          template.file,
          {
            edits: editsOf(template),
            cuts: cuts.length > 0 && isIncluded(template.file) ? [] : cuts,
            pins: pinsIn(template),
          },
        ];
      }),
    ),
    valuesFiles: new Map(
      charts.flatMap(({ folder, values, subcharts }) =>
        values ? [[`${folder}values.yaml`, toYaml(withoutNullDefaults(values, subcharts))] as const] : [],
      ),
    ),
  };
}

/** The chart's reads, with those of the templates in the user's own values. */
export function readsWith(files: ChartFiles, userSnippets: readonly string[]): Reads {
  const tree = chartTree(files);
  return traceReads(withoutNotes(tree), [...snippetsOf(tree, files), ...userSnippets]);
}

/** The strings among values that `tpl` would take for templates. */
export function snippetsIn(values: unknown): string[] {
  const snippets: string[] = [];
  mapLeaves(values, (leaf) => typeof leaf === 'string' && leaf.includes('{{') && snippets.push(leaf));
  return snippets;
}

export function mayAskForApis(snippet: string): boolean {
  return snippet.includes('Capabilities');
}

export function snippetsOf(tree: ChartTree, files: ChartFiles): string[] {
  const loose = [...files].filter(
    ([name, bytes]) => !/(^|\/)(templates\/|crds\/|ci\/|values\.yaml$|README)/.test(name) && bytes.includes('{{'),
  );
  return [...chartsIn(tree).flatMap(({ values }) => snippetsIn(values)), ...loose.map(([, bytes]) => bytes.toString())];
}

/** The notes make no object, and often name old keys in order to warn of them. */
export function withoutNotes({ templates, switches, subcharts }: ChartTree): TracedChart {
  return {
    switches,
    templates: templates.map((template) =>
      template.file.endsWith('NOTES.txt') ? { ...template, body: [] } : template,
    ),
    subcharts: new Map([...subcharts].map(([key, subchart]) => [key, withoutNotes(subchart)])),
  };
}

function apisAskedIn(commands: readonly Command[]): string[] | undefined {
  const asks = new Set<string>();
  for (const command of commands) {
    const asked = asksForApi(command) ? command[1].term : undefined;
    if (asked?.kind === 'text') asks.add(asked.name);
    else if (command.some(({ fields }) => fields.includes('APIVersions') || fields.at(-1) === 'Capabilities'))
      return undefined;
  }
  return [...asks];
}

function pinsIn({ source, commands }: ChartTemplate): string[] {
  const near = commands
    .flat()
    .filter(isVolatile)
    .flatMap(({ start }) => {
      const lineEnd = source.indexOf('\n', start);
      return source
        .slice(0, lineEnd < 0 ? undefined : lineEnd)
        .split('\n')
        .slice(-1 - PIN_CONTEXT_LINES)
        .reverse();
    });
  return [...new Set(near.flatMap((line) => Array.from(line.matchAll(/\.Values\.([\w.]+)/g), ([, key]) => key)))];
}

/** Helm 4 drops the defaults that are null and Helm 3 keeps them. Under a subchart's key, null removes a default of that chart in both. */
function withoutNullDefaults(values: Data, subcharts: ChartTree['subcharts']): Data {
  const ofSubcharts = Object.entries(values).filter(([key, value]) => value !== null && subcharts.has(key));
  return { ...withoutNulls(values), ...Object.fromEntries(ofSubcharts) };
}
