// `helmCharts` are rendered like any other release, and so are pinned and checked. kustomize gets their objects.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as v from 'valibot';
import { deepMerge, formatPath, getPath, isRecord, withoutNulls, type Data, type FieldPath } from '../../base/data';
import { InputError, type Place } from '../../base/errors/finding';
import { gitStatusOf } from '../../base/git';
import type { Workspace } from '../../base/workspace';
import type { YamlDocument } from '../../base/yaml/read';
import type { KustomizationRequest } from '../../model/kustomization';
import { withMetadata, type KubeObject, type Resource } from '../../model/object';
import { CHART_NAME, CHART_REPO, CHART_VERSION, type ChartSource, type ReleaseRequest } from '../../model/release';
import { idleAllowances } from '../helm/values';
import type { Stage } from './stage';

/** From version 5.8, kustomize leaves the namespace of an object with this annotation to helm. */
export const HELM_MARK = 'internal.config.kubernetes.io/helm-generated';

export interface StagedChart {
  /** Where its objects go in the stage. */
  readonly file: string;
  readonly release: ReleaseRequest;
  readonly skipHooks?: boolean;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
}

interface Context {
  readonly stage: Stage;
  /** The kustomization, with the request's edits. */
  readonly given: Data;
  readonly namespace: string | undefined;
  readonly request: KustomizationRequest;
  readonly workspace: Workspace;
  /** Reads a file that the field at `path` names. */
  readValues(entry: string, path: FieldPath): YamlDocument[];
}

const text = v.nullish(v.string());
const flag = v.nullish(v.boolean());
const texts = v.nullish(v.array(v.string()));
const chartEntry = v.strictObject({
  name: v.pipe(v.string(), v.regex(CHART_NAME)),
  repo: v.nullish(
    v.pipe(
      v.string(),
      v.regex(CHART_REPO),
      v.check((url) => !/:\/\/[^/]*@/.test(url)),
    ),
  ),
  version: v.nullish(v.pipe(v.string(), v.regex(CHART_VERSION))),
  releaseName: v.nullish(v.pipe(v.string(), v.regex(/^[a-z\d][a-z\d.-]*$/))),
  namespace: text,
  valuesFile: text,
  additionalValuesFiles: texts,
  valuesInline: v.nullish(v.custom<Data>(isRecord)),
  valuesMerge: v.nullish(v.picklist(['merge', 'override', 'replace'])),
  includeCRDs: flag,
  skipHooks: flag,
  skipTests: flag,
  apiVersions: texts,
  kubeVersion: v.nullish(v.pipe(v.string(), v.regex(/^v?\d+\.\d+/))),
  debug: flag,
  devel: flag,
});
const helmFields = v.object({
  helmCharts: v.nullish(v.array(chartEntry)),
  helmGlobals: v.nullish(v.strictObject({ chartHome: text, configHome: text })),
});
type ChartEntry = v.InferOutput<typeof chartEntry>;

export function chartsOf(context: Context): StagedChart[] {
  const { stage, given, request } = context;
  if (!given.helmCharts) return [];
  const { helmCharts, helmGlobals } = parseFields(context);
  return (helmCharts ?? []).map((entry, index) => {
    const at = ['helmCharts', index];
    const locate = (): Place => stage.source.locate(at);
    const layers = layersOf(entry, at, context);
    const values = deepMerge(...layers.map(({ value }) => value as Data));
    const release: ReleaseRequest = {
      subject: request.subject,
      // What `helm template --generate-name` takes.
      name: entry.releaseName ?? 'release-name',
      namespace: entry.namespace || (context.namespace ?? request.namespace ?? 'default'),
      chart: sourceOf(entry, helmGlobals?.chartHome || 'charts', locate, context),
      skipCrds: !entry.includeCRDs,
      user: {
        values,
        allowUnused: request.allowUnusedValues?.filter(
          (key) => idleAllowances({ values, allowUnused: [key], locate: () => undefined }).length === 0,
        ),
        locate: (path) => layers.findLast(({ value }) => getPath(value, path) !== undefined)?.locate(path) ?? locate(),
      },
      locate,
    };
    const { skipHooks, kubeVersion, apiVersions } = withoutNulls(entry);
    return { file: `chart${index}`, release, skipHooks, kubeVersion, apiVersions } as StagedChart;
  });
}

/** A chart's objects, as kustomize would have them from helm. */
export function objectsFor({ skipHooks }: StagedChart, resources: readonly Resource[]): KubeObject[] {
  return resources
    .filter(({ object }) => !(skipHooks && object.metadata.annotations?.['helm.sh/hook']))
    .map((resource) => {
      const annotations = { ...resource.object.metadata.annotations, [HELM_MARK]: 'true' };
      return withMetadata(resource, { annotations }).object;
    });
}

function parseFields({ stage, given }: Context): v.InferOutput<typeof helmFields> {
  const result = v.safeParse(helmFields, given);
  if (result.success) return result.output;
  throw new InputError(
    result.issues.map(({ path: steps = [], expected, input }) => {
      const path = steps.map(({ key }) => key as string | number);
      const [fault, fix] =
        expected === 'never'
          ? ['is not supported', `use only ${Object.keys(chartEntry.entries).join(', ')}`]
          : input === undefined
            ? ['is missing', 'add it']
            : ['is not valid', 'correct it: a version is text in quotes, and a repo a URL without credentials'];
      return { place: stage.source.locate(path), message: `${formatPath(path)} ${fault}`, fix };
    }),
  );
}

/** The values, with the later winning. kustomize's own merge drops a null instead of handing it to helm. */
function layersOf(entry: ChartEntry, at: FieldPath, { stage, readValues }: Context): YamlDocument[] {
  const { valuesFile, valuesInline, valuesMerge, additionalValuesFiles } = entry;
  const file = valuesFile ? readValues(valuesFile, [...at, 'valuesFile']) : [];
  const more = (additionalValuesFiles ?? []).flatMap((name, index) =>
    readValues(name, [...at, 'additionalValuesFiles', index]),
  );
  if (!valuesInline || Object.keys(valuesInline).length === 0) return [...file, ...more];
  const inline: YamlDocument = {
    value: valuesMerge === 'replace' ? valuesInline : withoutNulls(valuesInline),
    locate: (path = []) => stage.source.locate([...at, 'valuesInline', ...path]),
  };
  if (valuesMerge === 'replace') return [inline, ...more];
  if (valuesMerge !== 'merge') return [...file, inline, ...more];
  if (valuesFile) return [inline, ...file, ...more];
  throw new InputError({
    place: stage.source.locate([...at, 'valuesMerge']),
    message: "with valuesMerge: merge and no valuesFile, the chart's defaults win over valuesInline",
    fix: 'remove valuesMerge, and any of valuesInline that should stay without effect',
  });
}

/** A chart that is committed beside the kustomization comes first. One that git ignores is kustomize's own download. */
function sourceOf(entry: ChartEntry, home: string, locate: () => Place, context: Context): ChartSource {
  const { name, repo, version, devel } = entry;
  const { isLocal, name: folder } = context.stage.folder;
  const path = resolve(folder, home, repo && version ? `${name}-${version}` : '', name);
  if (isLocal && existsSync(path) && !(repo && gitStatusOf(context.workspace, path) === 'ignored')) return { path };
  if (repo) return { repo, name, version: version ?? (devel ? '>0.0.0-0' : '*') };
  throw new InputError({
    place: locate(),
    message: isLocal ? `there is no chart at ${path}` : `the chart ${name} of a remote base has no repo`,
    fix: isLocal ? 'put it there, or set repo' : 'copy the base into the project',
  });
}
