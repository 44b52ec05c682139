// From the objects that were given to all that they lead to, and a first verdict on each.

import { groupBy, type Data } from '../../../base/data';
import { describe, identityOf, isNamespace, type KubeObject } from '../../../model/object';
import type { Stash } from '../stash';
import { objectsOf } from '../trial';
import { Unconvertible, reasonOf } from '../unconvertible';
import { commonest, type Checkout } from './checkout';
import { generate, mustBeStatic } from './generators';
import { makerOf } from './metadata';
import { KINDS, fateOf, isArgoObject, keep, labelOf, mapsAt, nameOf, specOf, type Entry } from './model';
import { piecesOf } from './sources';

export interface Surroundings {
  readonly checkout: Checkout;
  readonly stash: Stash;
  /** Another name or server by which Argo CD knows its own cluster. */
  readonly inCluster?: string;
  /** What charts are rendered for: `kubernetesVersion` and `apiVersions`. */
  readonly clusterProps: Data;
}

export class Discovery {
  /** Where Argo CD runs. */
  readonly namespace: string;
  /** APIs that a chart's values ask for, and that it was not given. */
  readonly missedApis = new Set<string>();
  private readonly examined = new Set<Entry>();
  private readonly byName = new Map<string, Entry>();

  constructor(
    given: readonly Pick<Entry, 'object' | 'isCommitted'>[],
    private readonly around: Surroundings,
  ) {
    const namespacesOf = (kinds: readonly string[]): string[] =>
      given.flatMap(({ object }) => (kinds.includes(object.kind) && object.metadata.namespace) || []);
    this.namespace = commonest(namespacesOf(['AppProject'])) ?? commonest(namespacesOf(KINDS)) ?? 'argocd';
    for (const { object, isCommitted } of given) this.add(object, isCommitted);
    for (const entry of this.byName.values()) this.followMetadata(entry);
    // What is added meanwhile gets its turn too.
    for (const entry of this.byName.values()) this.examine(entry);
    this.keepRivals();
    this.keepFruitlessSets();
  }

  get entries(): Entry[] {
    return [...this.byName.values()];
  }

  /** One that was given wins over the one that a parent renders, since it may be what runs. */
  private add(given: KubeObject, isCommitted: boolean, parent?: Entry): void {
    const namespace = given.metadata.namespace || this.namespace;
    const object = { ...given, metadata: { ...given.metadata, namespace } };
    const entry = this.byName.get(identityOf(object)) ?? { object, isCommitted, fate: 'kept', pieces: [], objects: [] };
    this.byName.set(identityOf(object), entry);
    if (namespace !== this.namespace) keep(entry, `it is in the namespace ${namespace}`, 'left');
    if (parent) setParent(entry, parent);
  }

  private followMetadata(entry: Entry): void {
    const maker = makerOf(entry.object);
    if (!maker) return;
    const parent = this.entries.find(({ object }) => object.kind === maker.kind && object.metadata.name === maker.name);
    if (parent) setParent(entry, parent);
    else if (maker.isCertain) keep(entry, `the ${maker.kind} ${maker.name} makes it, and was not given`, 'left');
  }

  /** After its parent, on whose fate its own depends. */
  private examine(entry: Entry): void {
    if (this.examined.has(entry)) return;
    this.examined.add(entry);
    if (entry.parent) this.examine(entry.parent);
    if (fateOf(entry) === 'left') return;
    try {
      if (entry.object.kind === 'Application') this.examineApplication(entry);
      if (entry.object.kind === 'ApplicationSet') this.examineSet(entry);
    } catch (error) {
      keep(entry, reasonOf(error));
    }
  }

  private examineApplication(entry: Entry): void {
    const { clusterProps } = this.around;
    const made = piecesOf(entry, this.around).map((piece) => ({
      piece,
      objects: objectsOf(nameOf(entry), piece, clusterProps, this.missedApis),
    }));
    if (made.length === 0) throw new Unconvertible('it has no objects');
    // Of an object that several sources make, Argo CD takes the last.
    const later = new Set<string>();
    for (const { piece, objects } of made.toReversed()) {
      const own = objects.filter((object) => !isArgoObject(object));
      const [overridden, left] = [true, false].map((isIt) => own.filter((one) => later.has(identityOf(one)) === isIt));
      const kinds = new Set(objects.filter(isArgoObject).map(({ kind }) => kind));
      piece.removed.push(...[...kinds].map((kind) => ({ kind, group: 'argoproj.io' })));
      piece.removed.push(...overridden.map(({ kind, metadata: { name, namespace } }) => ({ kind, name, namespace })));
      for (const object of left) later.add(identityOf(object));
      if (left.length > 0) entry.pieces.unshift(piece);
      entry.objects.unshift(...left);
    }
    // The first piece is the chart around the others, and its `remove` reaches them too. The last one loses nothing.
    if (entry.pieces[0]?.removed.some(({ name }) => name)) entry.pieces.reverse();
    entry.fate = entry.pieces.length > 0 ? 'converted' : 'dissolved';
    for (const child of made.flatMap(({ objects }) => objects.filter(isArgoObject)))
      this.add(child, entry.isCommitted, entry);
  }

  private examineSet(set: Entry): void {
    mustBeStatic(mapsAt(specOf(set), 'generators'), this.around.checkout);
    if (!this.entries.some(({ parent }) => parent === set))
      for (const child of generate(set.object, this.around.checkout)) this.add(child, set.isCommitted, set);
    set.fate = 'dissolved';
  }

  /** If one Application gave up an object that two share, it might prune it. */
  private keepRivals(): void {
    const owners = new Map<string, Entry>();
    for (const entry of this.entries.filter((one) => fateOf(one) === 'converted')) {
      const objects = entry.objects.filter((object) => !isNamespace(object));
      const shared = objects.find((object) => owners.has(identityOf(object)));
      if (shared) keep(entry, `it shares ${describe(shared)} with ${labelOf(owners.get(identityOf(shared)) as Entry)}`);
      else for (const object of objects) owners.set(identityOf(object), entry);
    }
  }

  /** A set none of whose Applications can be converted is shorter as it is. */
  private keepFruitlessSets(): void {
    const children = groupBy(this.entries, ({ parent }) => parent);
    for (const set of this.entries.filter(
      ({ object, fate }) => object.kind === 'ApplicationSet' && fate === 'dissolved',
    )) {
      const own = children.get(set) ?? [];
      if (own.every(({ fate }) => fate === 'kept' || fate === 'left'))
        keep(set, own.length > 0 ? `of ${nameOf(own[0])} and the like, ${own[0].reason}` : 'it makes no Application');
    }
  }
}

/** A root may well make itself. */
function setParent(entry: Entry, parent: Entry): void {
  for (let above: Entry | undefined = parent; above; above = above.parent) if (above === entry) return;
  entry.parent = parent;
}
