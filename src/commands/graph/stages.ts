// What reaches each cluster, in which order.

import { getPath, groupBy } from '../../base/data';
import { throwOnErrors } from '../../base/errors/finding';
import { plural } from '../../base/terminal';
import { programOf } from '../../constructs/collect';
import type { GitOpsApp } from '../../constructs/gitops-app';
import { delegateNameOf, rootNameOf } from '../../layout/applications';
import { layOut, type Layout } from '../../layout/layout';
import { reasonFor } from '../../layout/needs';
import type { Edge } from '../../layout/promotion';
import { LAST_WAVE, SYNC_WAVE } from '../../model/annotations';
import { describe, groupKindOf, type KubeObject } from '../../model/object';
import { APPS, BOOTSTRAP } from '../../model/paths';
import type { ClusterModel, Unit } from '../../model/units';
import { gatherSources } from '../../synth/sources';

export interface GraphNode {
  readonly name: string;
  readonly detail: string;
  readonly after: Dependency[];
  /** Why kubectl applies a chart that did not ask for it. */
  readonly promotion?: string;
}

export interface Dependency {
  readonly node: GraphNode;
  readonly reason: string;
  /** The two need each other, and start together. */
  readonly isMutual: boolean;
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
    const layout = layOut(model);
    throwOnErrors(layout.findings);
    return {
      name: model.settings.name ? `cluster ${model.settings.name}` : 'cluster',
      stages: stagesOf(model, layout),
    };
  });
}

function stagesOf(model: ClusterModel, { files, order }: Layout): Stage[] {
  const objectsIn = (folder: string): KubeObject[] =>
    files
      .filter(({ path }) => path.startsWith(folder))
      .flatMap(({ resources }) => resources.map(({ object }) => object));
  const children = new Map(objectsIn(APPS).map((object) => [keyOf(object), object]));
  const placedByUnit = new Map(
    model.units.map((unit): [Unit, Placed[]] => {
      const keys =
        unit.delivery === 'root' ? unit.resources.map(({ object }) => keyOf(object)) : [`Application ${unit.name}`];
      const objects = unit.delivery === 'bootstrap' ? [] : keys.flatMap((key) => children.get(key) ?? []);
      for (const object of objects) children.delete(keyOf(object));
      if (objects.length > 0 || unit.resources.length === 0)
        return [unit, objects.map((object) => place(object, unit))];
      const detail = plural(unit.resources.length, 'object');
      const promoted = order.promotions.get(unit);
      const promotion = promoted && (promoted.need ? reasonFor(promoted.need) : `${promoted.from.name} depends on it`);
      return [unit, [{ node: { name: `chart ${unit.name}`, detail, after: [], promotion } }]];
    }),
  );
  const others = Array.from(children.values(), (object) => place(object));
  const delegate = others.filter(({ node }) => node.name === `Application ${delegateNameOf(model, false)}`);
  connect(order.edges, placedByUnit, delegate);

  const byWave = groupBy([...placedByUnit.values(), others].flat(), ({ wave }) => wave);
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
interface Placed {
  readonly wave?: number;
  readonly node: GraphNode;
}

function place(object: KubeObject, unit?: Unit): Placed {
  return {
    wave: Number(object.metadata.annotations?.[SYNC_WAVE]) || 0,
    node: { name: keyOf(object), detail: detailOf(object, unit), after: [] },
  };
}

/** Gives each node what it waits for, with the first reason. `delegate` follows the bootstrap's custom resources. */
function connect(edges: readonly Edge[], placed: ReadonlyMap<Unit, Placed[]>, delegate: readonly Placed[]): void {
  // Without a node of its own, a chart passes on what it waits for. Each comes after its dependencies.
  const standing = new Map<Unit, Placed[]>();
  for (const [unit, own] of placed)
    standing.set(
      unit,
      own.length > 0 ? own : [...new Set([...unit.dependsOn].flatMap((to) => standing.get(to) ?? []))],
    );
  for (const { from, to, need } of edges) {
    for (const { node, wave } of need && from.delivery === 'bootstrap' ? delegate : (placed.get(from) ?? [])) {
      for (const other of standing.get(to) ?? []) {
        if (node.after.some((known) => known.node === other.node)) continue;
        const reason = need ? reasonFor(need) : 'addDependency';
        node.after.push({ node: other.node, reason, isMutual: need !== undefined && wave === other.wave });
      }
    }
  }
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
