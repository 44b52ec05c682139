// The type of the Kubernetes field in which an action's output lands.

import { getPath } from '../../../base/data';
import { remember } from '../../../base/remember';
import { parseYaml } from '../../../base/yaml/read';
import { kubernetesTable } from '../../../model/schemas';
import { CRD_FILE } from '../../../sources/helm/chart/crd-folders';
import type { ChartFiles } from '../../../sources/helm/chart/files';
import { kubernetesDialect, schemaReader } from '../from-schema';
import { isAny, join, shapeAt, type Shape } from '../shape';
import type { Section, Spot, Step } from './outline';

/** What a `define` that is included elsewhere usually holds. */
const FRAGMENTS = ['PodTemplateSpec', 'PodSpec', 'Container'];
const WORKLOADS = ['Deployment', 'StatefulSet', 'DaemonSet'];
/** With fewer keys and no containers, a fragment could be some program's configuration as well. */
const MIN_FRAGMENT_KEYS = 3;

/** The types of Kubernetes' own kinds, and of those whose CRDs are among a chart's `files`. */
export class KubernetesShapes {
  private readonly table = kubernetesTable();
  // With the CRDs' descriptions, every type check would have twice as much to read.
  private readonly read = schemaReader({ ...kubernetesDialect(this.table.schemas), dropsComments: true });

  private readonly roots = new Map<Section, Shape | undefined>();
  private readonly customKinds = new Map<string, Shape | undefined>();

  constructor(private readonly files: ChartFiles = new Map()) {}

  titled(title: string): Shape {
    return this.read(this.table.schemas.find((schema) => schema.title === title));
  }

  /** More than one where a list may stand at the indent of its key. None if it is not known. */
  landingsAt({ section, step, isValue, indent }: Spot): Shape[] {
    const root = remember(this.roots, section, () => this.rootOf(section));
    const at = (inner: Step | undefined): Shape | undefined => {
      if (!inner) return root;
      const outer = at(inner.parent);
      return inner.key === '-' ? outer?.items : shapeAt(outer?.map, inner.key);
    };
    const known = (...shapes: (Shape | undefined)[]): Shape[] =>
      shapes.every((shape) => shape && !isAny(shape)) ? (shapes as Shape[]) : [];
    if (isValue) return known(at(step));
    if (indent === undefined) return [];

    let [outer, level] = [step, undefined as Step | undefined];
    for (; outer && outer.indent >= indent; outer = outer.parent) if (outer.indent === indent) level = outer;
    const list = level?.isOpen && level.key !== '-' ? at(level) : undefined;
    if (list?.items) return known(list, at(outer));
    // At the top of a document, the output may be any object. Below `key: |`, it is some program's text.
    return outer && (outer.isOpen || outer.key === '-') ? known(at(outer)) : [];
  }

  private rootOf({ kind, keys, hasContainers }: Section): Shape | undefined {
    if (kind === undefined) {
      const holdsAll = ({ map }: Shape): boolean => [...keys].every((key) => map?.fields.has(key));
      return keys.size >= MIN_FRAGMENT_KEYS || hasContainers
        ? FRAGMENTS.map((title) => this.titled(title)).find(holdsAll)
        : undefined;
    }
    // A kind that the template computes is a choice of workloads, which all hold their pods alike.
    if (hasContainers && !/^\w+$/.test(kind)) return join(...WORKLOADS.map((title) => this.titled(title)));
    const builtIn = Object.entries(this.table.kinds).findLast(([name]) => name.endsWith(` ${kind}`));
    if (builtIn) return this.read(builtIn[1]);
    const { fields = [] } = remember(this.customKinds, kind, () => this.customKind(kind))?.map ?? {};
    return { leaves: [], map: { fields: new Map([...fields, ['metadata', { shape: this.titled('ObjectMeta') }]]) } };
  }

  private customKind(kind: string): Shape | undefined {
    const files = [...this.files].filter(
      ([name, bytes]) => CRD_FILE.test(name) && bytes.includes(`    kind: ${kind}\n`),
    );
    const crds = files.flatMap(([name, bytes]) => parseYaml(String(bytes), name, { duplicateKeys: true }));
    const versions = crds.flatMap(({ value }) =>
      getPath(value, ['spec', 'names', 'kind']) === kind ? getPath(value, ['spec', 'versions']) : [],
    );
    return join(...versions.map((version) => this.read(getPath(version, ['schema', 'openAPIV3Schema']))));
  }
}
