// Objects as YAML. Most are the same as in the last run and in the other clusters, and are not written out again.

import { Cache } from '../base/cache';
import { getPath } from '../base/data';
import { sha256 } from '../base/hash';
import { remember } from '../base/remember';
import type { Workspace } from '../base/workspace';
import { toYaml } from '../base/yaml/write';
import { HEADER } from '../model/files';
import { isCrd, type KubeObject } from '../model/object';
import { digestOfObject, digestOfSpec, storedYamlOf } from '../model/parts';

/** Fewer objects are written out sooner than a file of the cache is read. */
const MIN_KEPT = 20;

export class ObjectTexts {
  private readonly cache: Cache;
  /** By digest. Clusters get the very same string, so that it is put together and searched once. */
  private readonly texts = new Map<string, string>();

  constructor(workspace: Workspace) {
    this.cache = new Cache(workspace, 'yaml');
  }

  /** Keeps the texts of a group that tends to change as one, such as a chart. They must hold no secret. */
  keep(group: readonly KubeObject[]): void {
    const objects = group.filter((object) => !isCrd(object));
    if (objects.length < MIN_KEPT) return;
    const digests = objects.map(digestOfObject);
    if (digests.every((digest) => this.texts.has(digest))) return;
    const make = (): string[] => objects.map((object, index) => this.texts.get(digests[index]) ?? fileOf(object));
    for (const [index, text] of this.cache.value(sha256(digests.join()), make).entries())
      remember(this.texts, digests[index], () => text);
  }

  /** The text of a file with these documents. */
  of(objects: readonly KubeObject[]): string {
    const [only, other] = objects;
    if (other || !only)
      return objects.map((object, index) => (index === 0 ? fileOf(object) : `---\n${toYaml(object)}`)).join('');
    if (isCrd(only)) return remember(this.texts, digestOfObject(only), () => this.crdFile(only));
    return (this.texts.size > 0 && this.texts.get(digestOfObject(only))) || fileOf(only);
  }

  /** The spec is most of it, and hardly ever changes. */
  private crdFile(crd: KubeObject): string {
    const spec = getPath(crd, ['spec']);
    if (typeof spec !== 'object' || spec === null) return fileOf(crd);
    const text = storedYamlOf(spec)?.toString() ?? this.cache.text(digestOfSpec(spec), () => toYaml({ spec }));
    return [fileOf({ ...crd, spec: undefined }), text].join('');
  }
}

/** Unlike +, join makes one string, and lets go of the many small ones. */
function fileOf(object: KubeObject): string {
  return [`---\n${HEADER}`, toYaml(object)].join('');
}
