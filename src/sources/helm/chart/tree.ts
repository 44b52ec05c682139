// A chart and its subcharts: their names, default values and templates.

import { deepMerge, getPath, isRecord, type Data } from '../../../base/data';
import { ArgosmithError } from '../../../base/errors/finding';
import { parseYaml } from '../../../base/yaml/read';
import { parseTemplate, type Template } from '../template/parse';
import type { TracedChart } from '../template/trace';
import type { ChartFiles } from './files';

export interface ChartTemplate extends Template {
  /** From the root chart's folder. */
  readonly file: string;
  /** From its own chart's folder. */
  readonly name: string;
  /** One character for each byte, so that no byte changes when it is written again. */
  readonly source: string;
}

export interface ChartTree extends TracedChart {
  readonly name: string;
  readonly version: string;
  readonly appVersion?: string;
  readonly isLibrary: boolean;
  /** Empty for the root chart, and otherwise as `charts/redis/`. */
  readonly folder: string;
  /** Its own values.yaml, unless only helm can read that. */
  readonly values?: Data;
  readonly templates: readonly ChartTemplate[];
  readonly subcharts: ReadonlyMap<string, ChartTree>;
}

export function chartTree(files: ChartFiles, folder = ''): ChartTree {
  const names = [...files.keys()].filter((name) => name.startsWith(folder)).map((name) => name.slice(folder.length));
  const metadata = readMap(files.get(`${folder}Chart.yaml`)) ?? {};
  const listed = metadata.dependencies ?? readMap(files.get(`${folder}requirements.yaml`))?.dependencies;
  const dependencies = (Array.isArray(listed) ? listed : []).filter(isRecord);

  const children = names
    .filter((name) => /^charts\/[^/_.][^/]*\/Chart\.yaml$/.test(name))
    .map((name) => chartTree(files, folder + name.slice(0, -'Chart.yaml'.length)));
  const subcharts = children.flatMap((child) => {
    const keys = dependencies.filter(({ name }) => name === child.name).map(({ alias }) => String(alias ?? child.name));
    return (keys.length > 0 ? keys : [child.name]).map((key) => [key, child] as const);
  });
  const switches = dependencies.flatMap(({ condition, tags }) => [
    ...(typeof condition === 'string' ? condition.split(',').map((path) => path.trim().split('.')) : []),
    ...(Array.isArray(tags) ? tags.map((tag) => ['tags', String(tag)]) : []),
  ]);
  const conditions = dependencies.flatMap(({ name, alias, condition }) =>
    typeof condition === 'string' ? [[String(alias ?? name), condition.split(',')[0].trim().split('.')] as const] : [],
  );
  const templates = names
    .filter((name) => name.startsWith('templates/'))
    .map((name) => {
      const source = (files.get(folder + name) as Buffer).toString('latin1');
      return { ...parseTemplate(source), file: folder + name, name, source };
    });
  const values = readMap(files.get(`${folder}values.yaml`));
  return {
    name: String(metadata.name),
    version: String(metadata.version),
    appVersion: metadata.appVersion === undefined ? undefined : String(metadata.appVersion),
    isLibrary: metadata.type === 'library',
    folder,
    conditions: new Map(conditions),
    values,
    switches,
    templates,
    subcharts: new Map(subcharts),
  };
}

/** Each chart once, although one may serve under several aliases. */
export function chartsIn(tree: ChartTree): ChartTree[] {
  return [...new Set([tree, ...[...tree.subcharts.values()].flatMap(chartsIn)])];
}

/** Every key that some values.yaml declares, where the user would set it. */
export function declaredValues({ values, subcharts }: ChartTree): Data {
  const inner = [...subcharts].map(([key, subchart]) => [key, declaredValues(subchart)] as const);
  const globals = inner.flatMap(([, { global }]) => (isRecord(global) ? [{ global }] : []));
  // A subchart's key that is null in its parent's file still stands for the subchart's values.
  return deepMerge(
    ...globals,
    values,
    ...inner.map(([key, own]) => ({ [key]: deepMerge(own, Object(getPath(values, [key])) as Data) })),
  );
}

/** What is wrong with a file is for helm to say. */
export function readMap(bytes: Buffer | undefined): Data | undefined {
  try {
    const documents = parseYaml(bytes?.toString() ?? '', '', { duplicateKeys: true }).map(({ value }) => value);
    return documents.every(isRecord) ? deepMerge(...documents) : undefined;
  } catch (error) {
    if (error instanceof ArgosmithError) return undefined;
    throw error;
  }
}
