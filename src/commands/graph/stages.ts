// What reaches each cluster, in which order.

import { getPath, groupBy } from '../../base/data';
import { throwOnErrors } from '../../base/errors/finding';
import { plural } from '../../base/terminal';
import { programOf } from '../../constructs/collect';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { rootNameOf } from '../../layout/applications';
import { layOut } from '../../layout/layout';
import { LAST_WAVE, SYNC_WAVE } from '../../model/annotations';
import type { PlannedFile } from '../../model/files';
import { describe, groupKindOf, type KubeObject } from '../../model/object';
import { APPS, BOOTSTRAP } from '../../model/paths';
import type { ClusterModel, Unit } from '../../model/units';
import { gatherSources } from '../../synth/sources';

export interface GraphNode {
  readonly name: string;
  readonly detail: string;
  /** The nodes that it waits for. */
  readonly after: GraphNode[];
}

export interface Stage {
  readonly title: string;
  readonly nodes: readonly GraphNode[];
}

export interface ClusterGraph {
  readonly name: string;
  readonly stages: readonly Stage[];
}

/** It runs no check, so that the order can be seen while there still are findings. */
export function graphOf(app: GitOpsApp, cluster?: string): ClusterGraph[] {
  return gatherSources(programOf(app, cluster)).clusters.map((model) => {
    const { files, findings } = layOut(model);
    throwOnErrors(findings);
    return { name: model.settings.name ? `cluster ${model.settings.name}` : 'cluster', stages: stagesOf(model, files) };
  });
}

function stagesOf(model: ClusterModel, files: readonly PlannedFile[]): Stage[] {
  const objectsIn = (folder: string): KubeObject[] =>
    files
      .filter(({ path }) => path.startsWith(folder))
      .flatMap(({ resources }) => resources.map(({ object }) => object));
  const children = new Map(objectsIn(APPS).map((object) => [keyOf(object), object]));
  const nodesByUnit = new Map<Unit, GraphNode[]>();
  const placed = model.units.flatMap((unit) => {
    // Without a node of its own, a chart passes on what it waits for.
    const after = [...new Set([...unit.dependsOn].flatMap((dependency) => nodesByUnit.get(dependency) ?? []))];
    const keys =
      unit.delivery === 'root' ? unit.resources.map(({ object }) => keyOf(object)) : [`Application ${unit.name}`];
    const objects = unit.delivery === 'bootstrap' ? [] : keys.flatMap((key) => children.get(key) ?? []);
    const own = objects.map((object) => place(object, after, unit));
    for (const key of objects.length > 0 ? keys : []) children.delete(key);
    if (own.length === 0 && unit.resources.length > 0)
      own.push({ node: { name: `chart ${unit.name}`, detail: plural(unit.resources.length, 'object'), after } });
    nodesByUnit.set(unit, own.length > 0 ? own.map(({ node }) => node) : after);
    return own;
  });

  const byWave = groupBy(
    [...placed, ...Array.from(children.values(), (object) => place(object, []))],
    ({ wave }) => wave,
  );
  const nodesOf = (wave: number | undefined): GraphNode[] => byWave.get(wave)?.map(({ node }) => node) ?? [];
  const namespaces = files
    .flatMap(({ resources }) => resources)
    .filter(({ object }) => object.kind === 'Namespace').length;
  const stages = [
    {
      title: 'kubectl apply',
      nodes: [
        ...(namespaces > 0 ? [{ name: plural(namespaces, 'namespace'), detail: '', after: [] }] : []),
        ...nodesOf(undefined),
      ],
    },
    {
      title: 'seed Job',
      nodes: objectsIn(BOOTSTRAP).map((object) => ({ name: describe(object), detail: '', after: [] })),
    },
    ...[...byWave.keys()]
      .filter((wave) => wave !== undefined)
      .sort((a, b) => a - b)
      .map((wave) => ({
        title: `Application ${rootNameOf(model)}, ${wave === LAST_WAVE ? 'last wave' : `wave ${wave}`}`,
        nodes: nodesOf(wave),
      })),
  ];
  return stages.filter(({ nodes }) => nodes.length > 0);
}

/** Without a wave, kubectl applies the node. */
function place(object: KubeObject, after: GraphNode[], unit?: Unit): { wave?: number; node: GraphNode } {
  return {
    wave: Number(object.metadata.annotations?.[SYNC_WAVE]) || 0,
    node: { name: keyOf(object), detail: detailOf(object, unit), after },
  };
}

function keyOf({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.name}`;
}

function detailOf(object: KubeObject, unit?: Unit): string {
  if (groupKindOf(object) !== 'Application.argoproj.io') return '';
  const [chart, path, namespace] = [
    ['source', 'chart'],
    ['source', 'path'],
    ['destination', 'namespace'],
  ].map((field) => getPath(object.spec, field));
  const content =
    unit?.delivery === 'workload'
      ? plural(unit.resources.length, 'object')
      : chart
        ? `Helm chart ${chart}`
        : path
          ? `folder ${path}`
          : 'several sources';
  return namespace ? `${content} in ${namespace}` : content;
}
