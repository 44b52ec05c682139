// What a chart's templates do with each value that they read.

import { remember } from '../../../base/remember';
import type { ChartFiles } from '../../../sources/helm/chart/files';
import { traceOf } from '../../../sources/helm/chart/profile';
import { chartsIn, type ChartTree } from '../../../sources/helm/chart/tree';
import { Container, isReads, plainName, type Flow } from '../../../sources/helm/template/flow';
import type { Operand } from '../../../sources/helm/template/parse';
import type { Reads } from '../../../sources/helm/template/reads';
import type { Shape } from '../shape';
import { KubernetesShapes } from './landing';
import { outlineOf, type Spot } from './outline';

export interface Use {
  /** `joined` is a list of scalars, for which Helm takes a single text too. */
  readonly as: 'scalar' | 'data' | 'joined';
  /** The types of the fields that it may land in. Empty if that is not known. */
  readonly landings: readonly Shape[];
}

const JOINED = /^(join|toStrings|sortAlpha)$/;
const DATA = /^to(Yaml|YamlPretty|Json|RawJson|PrettyJson|Toml)$/;
const SCALAR = new RegExp(
  '^(print|int|float|atoi|tpl|b64|trunc|trim|upper|lower|replace|contains|semver|regex|split)|' +
    '^(s?quote|toString|hasPrefix|hasSuffix|n?indent|eq|ne|lt|le|gt|ge|add|sub|mul|div)$',
);
/** These leave a scalar as it is. */
const VERBATIM = ['print', 'quote', 'int'];

/** `snippets` are templates in the user's values. */
export function traceUses(
  tree: ChartTree,
  files: ChartFiles,
  snippets: readonly string[],
): { reads: Reads; uses: ReadonlyMap<Reads, readonly Use[]> } {
  const kubernetes = new KubernetesShapes(files);
  const spots = spotsIn(tree);
  const uses = new Map<Reads, Use[]>();
  const note = (flow: Flow, use: Use, seen = new Set<Container>()): void => {
    for (const item of flow) {
      if (isReads(item)) remember(uses, item, () => []).push(use);
      else if (item instanceof Container && use.as === 'data' && !seen.has(item))
        note([...item.entries.values()].flat(), { as: 'data', landings: [] }, seen.add(item));
    }
  };
  const observe = (called: string, flow: Flow, at: Operand): void => {
    const name = plainName(called);
    const as = DATA.test(name) ? 'data' : JOINED.test(name) ? 'joined' : SCALAR.test(name) ? 'scalar' : undefined;
    if (!as) return;
    const spot = as === 'data' || VERBATIM.includes(name) ? spots.get(at)?.() : undefined;
    note(flow, { as, landings: spot && (as === 'data' || spot.isValue) ? kubernetes.landingsAt(spot) : [] });
  };
  return { uses, reads: traceOf(files, tree, snippets, observe).reads };
}

/** By the first operand of each command. */
function spotsIn(tree: ChartTree): Map<Operand, () => Spot | undefined> {
  const templates = chartsIn(tree).flatMap((chart) => chart.templates);
  return new Map(
    templates.flatMap(({ source, commands }) => {
      let outline: ReturnType<typeof outlineOf> | undefined;
      return commands.map(([head]) => [head, () => (outline ??= outlineOf(source))(head.start)] as const);
    }),
  );
}
