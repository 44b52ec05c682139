// helm's output as objects.

import { InputError } from '../../base/errors/finding';
import { sha256 } from '../../base/hash';
import { fromJsonText, toJsonText } from '../../base/json';
import { parseChunk, splitDocuments } from '../../base/yaml/read';
import { resourcesIn } from '../../model/manifests';
import { isSecret, type KubeObject } from '../../model/object';
import { SPEC_MARK, cutSpecOf, specCuts } from './chart/crd-specs';
import type { ChartProfile } from './chart/profile';
import { withInstallHooksOnly } from './hooks';
import { applyEdits } from './template/rewrite';

export interface Rendered {
  readonly object: KubeObject;
  /** The template that made it, as helm names it. */
  readonly source: string;
}

/** The objects of each document as JSON, by the hash of its text. */
export type Documents = ReadonlyMap<string, string>;

const MAX_REMEMBERED_LENGTH = 64 * 1024;

/**
 * Parses each distinct document once, since the renders of one chart mostly agree: those of a synth, and those before
 * and after an edit. The spec of a large CRD is not parsed here. It is left as a mark, with its text in `specs`.
 */
export class OutputReader {
  readonly specs = new Map<string, Buffer>();
  private readonly cutBefore: ReadonlySet<string>;
  private readonly documents = new Map<string, KubeObject[]>();
  private readonly kept = new Set<string>();

  constructor(
    { cuts }: Pick<ChartProfile, 'cuts'>,
    readonly earlier: Documents = new Map(),
    private readonly isWhole = false,
  ) {
    this.cutBefore = new Set([...cuts.values()].flat().map(({ hash }) => hash));
  }

  read(output: Buffer): Rendered[] {
    let source = '';
    return splitDocuments(output.toString('latin1')).flatMap(({ text }) => {
      source = /^---\n# Source: (.*)/.exec(text)?.[1] ?? source;
      try {
        return this.objectsOf(text).map((object) => ({ object, source }));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError({
          message: `${source} renders a document that cannot be applied: ${error.findings[0].message}`,
          fix: 'check the values that this template reads',
        });
      }
    });
  }

  /** The documents that the next synth should have. */
  worthKeeping(): Documents {
    return new Map(
      [...this.kept].map((hash) => [hash, this.earlier.get(hash) ?? toJsonText(this.documents.get(hash))]),
    );
  }

  private objectsOf(text: string): KubeObject[] {
    const hash = sha256(text);
    const known = this.documents.get(hash);
    if (known) return known;
    const json = this.earlier.get(hash);
    const objects = json ? fromJsonText<KubeObject[]>(json) : this.parse(text);
    this.documents.set(hash, objects);
    if (text.length < MAX_REMEMBERED_LENGTH && !objects.some((object) => isSecret(object) || cutSpecOf(object)))
      this.kept.add(hash);
    return objects;
  }

  private parse(text: string): KubeObject[] {
    const cuts = this.isWhole ? [] : specCuts(text);
    if (cuts.length === 0) return objectsIn(text, this.cutBefore);
    try {
      const objects = objectsIn(applyEdits(text, cuts), new Set(cuts.map(({ hash }) => hash)));
      for (const { hash, start, end } of cuts) this.specs.set(hash, Buffer.from(text.slice(start, end), 'latin1'));
      return objects;
    } catch {
      return objectsIn(text, this.cutBefore);
    }
  }
}

/** A mark may stand only where a spec was cut out. */
function objectsIn(text: string, cutSpecs: ReadonlySet<string>): KubeObject[] {
  const values = parseDocument(Buffer.from(text, 'latin1'));
  if (text.split(SPEC_MARK).length > (cutSpecs.has(cutSpecOf(values[0]) ?? '') ? 2 : 1))
    throw new InputError({ message: `it holds the reserved name ${SPEC_MARK}` });
  return values
    .flatMap(withInstallHooksOnly)
    .flatMap((value) => resourcesIn({ value, locate: () => undefined }).map(({ object }) => object));
}

/** Helm 3 trims the end of each document, and Helm 4 only of some. That shows in a block scalar. */
export function parseDocument(bytes: Buffer): unknown[] {
  return parseChunk({ text: `${bytes.toString().trimEnd()}\n`, firstLine: 1 }, '', { duplicateKeys: true }).map(
    ({ value }) => value,
  );
}
