// Objects as YAML. Most are the same as in the last run and in the other clusters, and are not written out again.

import { Cache, isWorthRenewing } from '../base/cache';
import { isRecord } from '../base/data';
import { remember } from '../base/remember';
import type { Workspace } from '../base/workspace';
import { toYaml } from '../base/yaml/write';
import { CrdText, type Content } from '../model/content';
import { HEADER } from '../model/files';
import { isCrd, type KubeObject } from '../model/object';
import { digestOfObject, digestOfSpec } from '../model/parts';
import { storedFormOf } from '../model/stored-spec';

/** Fewer objects are written out sooner than a file of the cache is read. */
const MIN_KEPT = 20;

export class ObjectTexts {
  private readonly cache: Cache;
  /** By digest. Clusters get the very same text, so that it is put together and searched once. */
  private readonly texts = new Map<string, string>();
  private readonly crds = new Map<string, Content>();

  constructor(workspace: Workspace) {
    this.cache = new Cache(workspace, 'yaml');
  }

  /** Takes the texts that a folder had in the last run, and keeps those that it has now. They must hold no secret. */
  keep(folder: string, group: readonly KubeObject[]): void {
    const objects = group.filter((object) => !isCrd(object));
    const missing = objects.length < MIN_KEPT ? [] : objects.filter((each) => !this.texts.has(digestOfObject(each)));
    if (missing.length === 0) return;
    const earlier = this.cache.getValue<Map<string, string>>(`folder ${folder}`);
    const texts = new Map(
      missing.map((object) => [digestOfObject(object), earlier?.get(digestOfObject(object)) ?? fileOf(object)]),
    );
    for (const [digest, text] of texts) this.texts.set(digest, text);
    if (isWorthRenewing(earlier, texts)) this.cache.setValue(`folder ${folder}`, texts);
  }

  /** The content of a file with these documents. */
  of(objects: readonly KubeObject[]): Content {
    const [only, other] = objects;
    if (other || !only)
      return objects.map((object, index) => (index === 0 ? fileOf(object) : `---\n${toYaml(object)}`)).join('');
    if (isCrd(only)) return remember(this.crds, digestOfObject(only), () => this.crdFile(only));
    return (this.texts.size > 0 && this.texts.get(digestOfObject(only))) || fileOf(only);
  }

  /** The spec is most of it, and hardly ever changes. */
  private crdFile(crd: KubeObject): Content {
    const { spec } = crd;
    if (!isRecord(spec)) return fileOf(crd);
    const [lead, stored] = [fileOf({ ...crd, spec: undefined }), storedFormOf(spec)];
    if (stored) return new CrdText(Buffer.from(lead), stored);
    return [lead, this.cache.text(digestOfSpec(spec), () => toYaml({ spec }))].join('');
  }
}

/** Unlike +, join makes one string, and lets go of the many small ones. */
function fileOf(object: KubeObject): string {
  return [`---\n${HEADER}`, toYaml(object)].join('');
}
