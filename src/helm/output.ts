// helm's output as objects.
import { InputError } from '../errors/finding';
import { resourcesIn } from '../kube/manifests';
import { isCrd, type KubeObject } from '../kube/object';
import type { Cache } from '../system/cache';
import { getPath } from '../system/data';
import { fromJsonText, toJsonText } from '../system/json';
import { parseChunk, splitDocuments } from '../yaml/read';
import { SPEC_MARK, cutSpecOf, specCuts, specKey, withSpec } from './chart/crd-specs';
import { withInstallHooksOnly } from './hooks';
import { applyEdits } from './template/rewrite';

export interface Rendered {
  readonly object: KubeObject;
  /** The template that made it, as helm names it. */
  readonly source: string;
}

/** Parses each distinct document once, since the renders of one synth mostly agree. */
export class OutputReader {
  /** The JSON of each CRD spec that an object's mark stands for, by hash. */
  readonly specs = new Map<string, string>();
  private readonly documents = new Map<string, KubeObject[]>();

  constructor(private readonly cache: Cache) {}

  /** `cutSpecs` has the text of the specs that were cut out of the chart. */
  read(output: Buffer, cutSpecs: ReadonlyMap<string, Buffer>): Rendered[] {
    let source = '';
    return splitDocuments(output.toString('latin1')).flatMap(({ text }) => {
      source = /^---\n# Source: (.*)/.exec(text)?.[1] ?? source;
      try {
        const objects = this.documents.get(text) ?? this.parse(text, cutSpecs);
        this.documents.set(text, objects);
        return objects.map((object) => ({ object, source }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError({ message: `${source} renders a document that cannot be applied: ${error.findings[0].message}`, fix: 'check the values that this template reads' });
      }
    });
  }

  /** The CRDs of a file in a chart's crds/ folder, with their specs. If it is malformed, the render says so. */
  crdsIn(file: Buffer): KubeObject[] {
    try {
      return this.read(file, new Map()).map(({ object }) => withSpec(object, (hash) => fromJsonText(this.specs.get(hash) as string))).filter(isCrd);
    } catch {
      return [];
    }
  }

  private parse(text: string, cutSpecs: ReadonlyMap<string, Buffer>): KubeObject[] {
    const cuts = specCuts(text);
    if (cuts.length === 0) return this.objectsIn(text, cutSpecs);
    try {
      return this.objectsIn(applyEdits(text, cuts), new Map(cuts.map(({ hash, start, end }) => [hash, Buffer.from(text.slice(start, end), 'latin1')])));
    } catch {
      return this.objectsIn(text, cutSpecs);
    }
  }

  private objectsIn(text: string, cutSpecs: ReadonlyMap<string, Buffer>): KubeObject[] {
    const values = parseDocument(Buffer.from(text, 'latin1'));
    const hash = cutSpecOf(values[0]);
    const spec = hash === undefined ? undefined : cutSpecs.get(hash);
    if (hash && spec && !this.specs.has(hash)) this.specs.set(hash, this.cache.text(specKey(hash), () => toJsonText(getPath(parseDocument(spec), [0, 'spec']))));
    if (text.split(SPEC_MARK).length > (spec ? 2 : 1)) throw new InputError({ message: `it holds the reserved name ${SPEC_MARK}` });
    return values.flatMap(withInstallHooksOnly).flatMap((value) => resourcesIn({ value, locate: () => undefined }).map(({ object }) => object));
  }
}

/** Helm 3 trims the end of each document, and Helm 4 only of some. That shows in a block scalar. */
function parseDocument(bytes: Buffer): unknown[] {
  return parseChunk({ text: `${bytes.toString().trimEnd()}\n`, firstLine: 1 }, '', { duplicateKeys: true }).map(({ value }) => value);
}
