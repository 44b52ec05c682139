// The type of the Kubernetes field in which an action's output lands.

import { kubernetesTable } from '../../../model/schemas';
import { kubernetesDialect, schemaReader } from '../from-schema';
import { isAny, shapeAt, type Shape } from '../shape';
import type { Section, Spot, Step } from './outline';

/** What a `define` that is included elsewhere usually holds. */
const FRAGMENTS = ['PodTemplateSpec', 'PodSpec', 'Container'];
/** With fewer keys, a fragment could be some program's configuration as well. */
const MIN_FRAGMENT_KEYS = 3;

export class KubernetesShapes {
  private readonly table = kubernetesTable();
  private readonly read = schemaReader(kubernetesDialect(this.table.schemas));

  titled(title: string): Shape {
    return this.read(this.table.schemas.find((schema) => schema.title === title));
  }

  /** More than one where a list may stand at the indent of its key. None if it is not known. */
  landingsAt({ section, step, isValue, indent }: Spot): Shape[] {
    const root = this.rootOf(section);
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

  private rootOf({ kind, keys }: Section): Shape | undefined {
    if (kind === undefined) {
      const holdsAll = ({ map }: Shape): boolean => [...keys].every((key) => map?.fields.has(key));
      return keys.size >= MIN_FRAGMENT_KEYS ? FRAGMENTS.map((title) => this.titled(title)).find(holdsAll) : undefined;
    }
    const builtIn = Object.entries(this.table.kinds).findLast(([name]) => name.endsWith(` ${kind}`));
    if (builtIn) return this.read(builtIn[1]);
    return { leaves: [], map: { fields: new Map([['metadata', { shape: this.titled('ObjectMeta') }]]) } };
  }
}
