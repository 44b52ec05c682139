// helm's output as objects.

import type { Cache } from '../../base/cache';
import { getPath } from '../../base/data';
import { InputError } from '../../base/errors/finding';
import { sha256 } from '../../base/hash';
import { fromJsonText, toJsonText } from '../../base/json';
import { parseChunk, splitDocuments } from '../../base/yaml/read';
import { resourcesIn } from '../../model/manifests';
import { isCrd, isSecret, type KubeObject } from '../../model/object';
import { SPEC_MARK, cutSpecOf, specCuts, type Specs } from './chart/crd-specs';
import { withInstallHooksOnly } from './hooks';
import { applyEdits } from './template/rewrite';

export interface Rendered {
  readonly object: KubeObject;
  /** The template that made it, as helm names it. */
  readonly source: string;
}

/** The text of the specs that were cut out, by hash. */
type CutSpecs = ReadonlyMap<string, () => Buffer>;

const MAX_REMEMBERED_LENGTH = 64 * 1024;

/** Parses each distinct document once, since the renders of one chart mostly agree: those of a synth, and those before and after an edit. */
export class OutputReader {
  private readonly earlier: ReadonlyMap<string, KubeObject[]>;
  private readonly documents = new Map<string, KubeObject[]>();
  private readonly worthKeeping = new Set<string>();

  constructor(
    private readonly specs: Specs,
    private readonly cache: Cache,
    private readonly digest: string,
  ) {
    this.earlier = new Map(
      fromJsonText<[string, KubeObject[]][]>(cache.get(`${digest} documents`)?.toString() ?? '[]'),
    );
  }

  read(output: Buffer, cutSpecs: CutSpecs = new Map()): Rendered[] {
    let source = '';
    return splitDocuments(output.toString('latin1')).flatMap(({ text }) => {
      source = /^---\n# Source: (.*)/.exec(text)?.[1] ?? source;
      const hash = sha256(text);
      try {
        const objects = this.documents.get(hash) ?? this.earlier.get(hash) ?? this.parse(text, cutSpecs);
        this.documents.set(hash, objects);
        if (text.length < MAX_REMEMBERED_LENGTH && !objects.some((object) => isSecret(object) || cutSpecOf(object)))
          this.worthKeeping.add(hash);
        return objects.map((object) => ({ object, source }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError({
          message: `${source} renders a document that cannot be applied: ${error.findings[0].message}`,
          fix: 'check the values that this template reads',
        });
      }
    });
  }

  /** The CRDs of a file in a chart's crds/ folder, with their specs. If it is malformed, the render says so. */
  crdsIn(file: Buffer): KubeObject[] {
    try {
      return this.read(file)
        .map(({ object }) => this.specs.completed(object))
        .filter(isCrd);
    } catch {
      return [];
    }
  }

  /** Keeps this synth's documents for the next. */
  save(): void {
    this.cache.set(
      `${this.digest} documents`,
      toJsonText([...this.documents].filter(([hash]) => this.worthKeeping.has(hash))),
    );
  }

  private parse(text: string, cutSpecs: CutSpecs): KubeObject[] {
    const cuts = specCuts(text);
    if (cuts.length === 0) return this.objectsIn(text, cutSpecs);
    try {
      return this.objectsIn(
        applyEdits(text, cuts),
        new Map(cuts.map(({ hash, start, end }) => [hash, () => Buffer.from(text.slice(start, end), 'latin1')])),
      );
    } catch {
      return this.objectsIn(text, cutSpecs);
    }
  }

  private objectsIn(text: string, cutSpecs: CutSpecs): KubeObject[] {
    const values = parseDocument(Buffer.from(text, 'latin1'));
    const hash = cutSpecOf(values[0]) ?? '';
    const textOfSpec = cutSpecs.get(hash);
    if (textOfSpec && !this.specs.has(hash)) this.specs.add(hash, getPath(parseDocument(textOfSpec()), [0, 'spec']));
    if (text.split(SPEC_MARK).length > (textOfSpec ? 2 : 1))
      throw new InputError({ message: `it holds the reserved name ${SPEC_MARK}` });
    return values
      .flatMap(withInstallHooksOnly)
      .flatMap((value) => resourcesIn({ value, locate: () => undefined }).map(({ object }) => object));
  }
}

/** Helm 3 trims the end of each document, and Helm 4 only of some. That shows in a block scalar. */
function parseDocument(bytes: Buffer): unknown[] {
  return parseChunk({ text: `${bytes.toString().trimEnd()}\n`, firstLine: 1 }, '', { duplicateKeys: true }).map(
    ({ value }) => value,
  );
}
