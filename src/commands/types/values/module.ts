// The declarations of one chart's values.

import { getPath, type FieldPath } from '../../../base/data';
import { remember } from '../../../base/remember';
import type { ChartFiles } from '../../../sources/helm/chart/files';
import { chartTree, declaredValues, type ChartTree } from '../../../sources/helm/chart/tree';
import { jsonSchemaDialect, schemaReader } from '../from-schema';
import { TypePrinter, type Style } from '../print';
import { literalOf, type Shape } from '../shape';
import { commentsIn } from './comments';
import { infer, type Chart } from './infer';
import { traceUses } from './uses';

/** Choices are offered, but any text is taken: one in a variable has lost its literal type, and the checks see it. */
export const VALUES_STYLE: Style = {
  anything: 'any',
  isPartial: true,
  leavesOf(leaves) {
    const choices = leaves.filter((leaf) => leaf.startsWith("'") && leaf !== "''");
    const others = leaves.filter((leaf) => !choices.includes(leaf) && leaf !== 'string' && leaf !== 'null');
    if (choices.length > 0) return [...choices, '(string & {})', 'SecretValue', ...others];
    return leaves.includes('string')
      ? ['string', 'SecretValue', ...others.filter((leaf) => !/^['`]/.test(leaf))]
      : others;
  },
};

/** `snippets` are templates in the user's values, which may read keys of their own. */
export function valuesShape(files: ChartFiles, snippets: readonly string[] = []): Shape {
  const tree = chartTree(files);
  const { reads, uses } = traceUses(tree, files, snippets);
  const comments = new Map<ChartTree, ReturnType<typeof commentsIn>>();
  const commentIn = (chart: ChartTree, path: FieldPath): string | undefined => {
    const text = (): string => String(files.get(`${chart.folder}values.yaml`));
    const own =
      getPath(chart.values, path) === undefined ? undefined : remember(comments, chart, () => commentsIn(text()));
    const subchart = path.length > 1 ? chart.subcharts.get(String(path[0])) : undefined;
    return own?.(path) ?? (subchart && commentIn(subchart, path.slice(1)));
  };
  const chart: Chart = {
    uses,
    commentAt: (path) => commentIn(tree, path),
    schemaAt: (path) => {
      const inner = path.reduce<ChartTree | undefined>((outer, key) => outer?.subcharts.get(String(key)), tree);
      return inner && schemaIn(files.get(`${inner.folder}values.schema.json`));
    },
  };
  return infer({ path: [], defaults: [declaredValues(tree)], reads: [reads] }, chart);
}

/** `key` is the entry that the type gets in `ChartValues`. */
export function valuesModule(shape: Shape, key: string): string {
  const printer = new TypePrinter(VALUES_STYLE);
  const text = `import type { SecretValue } from 'argosmith';

declare module 'argosmith' {
  interface ChartValues {
    ${literalOf(key)}: Values;
  }
}

export interface Values ${printer.bodyOf(shape.map ?? { fields: new Map() }, 'Values')}
`;
  return printer.finish(text, ['SecretValue', 'ChartValues', 'Values']);
}

/** What is wrong with a schema is for helm to say. */
function schemaIn(bytes: Buffer | undefined): Shape | undefined {
  try {
    const schema: unknown = bytes && JSON.parse(new TextDecoder().decode(bytes));
    return bytes && schemaReader(jsonSchemaDialect(schema))(schema);
  } catch {
    return undefined;
  }
}
