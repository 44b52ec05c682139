import { groupBy } from '../base/data';
import { remember } from '../base/remember';
import type { PlannedFile } from '../model/files';
import { Kinds } from '../model/kinds';
import { groupKindOf, isCrd, type KubeObject, type ObjectSelector, type Resource } from '../model/object';
import type { Program } from '../model/program';
import { minorOf } from '../model/schemas';
import type { ClusterModel } from '../model/units';
import { Field } from './field';

export interface LaidOut {
  readonly model: ClusterModel;
  readonly files: readonly PlannedFile[];
}

export interface CheckInput {
  readonly resources: readonly Resource[];
  /** CRDs that give schemas, but are not checked themselves. */
  readonly knownCrds: readonly Resource[];
  readonly kubernetesVersion: string;
  readonly existing: readonly ObjectSelector[];
  /** Where objects that name no namespace end up. */
  readonly namespace: string;
  /** Set for a synth, which sees all that the app puts into the cluster. `lint` sees only a part. */
  readonly app?: LaidOut & { readonly program: Pick<Program, 'workspace' | 'outdir'> };
}

/** The objects under check, indexed so that no rule has to scan them for each reference. */
export class Inventory {
  readonly objects: readonly Field[];
  readonly crds: readonly Resource[];
  readonly kinds: Kinds;
  /** The minor version of the target Kubernetes. */
  readonly minor: number;
  private readonly byKind: Map<string, Field[]>;
  private readonly byName = new Map<string, Map<string, Field[]>>();
  private readonly namespaces = new Map<KubeObject, string>();
  private readonly existing: Set<string>;
  private readonly derived = new Map<unknown, unknown>();

  constructor(readonly input: CheckInput) {
    this.objects = input.resources.map(Field.of);
    this.byKind = groupBy(this.objects, ({ resource }) => groupKindOf(resource.object));
    this.crds = [...input.knownCrds, ...input.resources.filter(({ object }) => isCrd(object))];
    this.kinds = new Kinds(this.crds.map(({ object }) => object));
    this.minor = minorOf(input.kubernetesVersion);
    this.existing = new Set(
      input.existing.map(({ kind, namespace, name }) => `${kind} ${namespace ?? '*'}/${name ?? '*'}`),
    );
  }

  /** Kinds are named as `Secret` or `Deployment.apps`. */
  all(...groupKinds: string[]): Field[] {
    return ([] as Field[]).concat(...groupKinds.map((groupKind) => this.byKind.get(groupKind) ?? []));
  }

  /**
   * More than one only where `lint` is given several variants of an object. The namespace of a cluster-scoped kind is
   * empty.
   */
  find(groupKind: string, namespace: string, name: string): readonly Field[] {
    const index = remember(this.byName, groupKind, () =>
      groupBy(this.all(groupKind), (object) => `${this.namespaceOf(object)}/${nameOf(object)}`),
    );
    return index.get(`${namespace}/${name}`) ?? [];
  }

  /** The namespace of the object that holds this field; empty for a cluster-scoped one. */
  namespaceOf({ resource: { object } }: Field): string {
    return remember(this.namespaces, object, () =>
      this.kinds.isNamespaced(object) === false ? '' : object.metadata.namespace || this.input.namespace,
    );
  }

  isDeclared(kind: string, namespace: string, name: string): boolean {
    return (
      this.existing.size > 0 &&
      [`${namespace}/${name}`, `${namespace}/*`, `*/${name}`, '*/*'].some((key) => this.existing.has(`${kind} ${key}`))
    );
  }

  /** An index that several rules share, built when the first one asks. */
  shared<T>(build: (inventory: Inventory) => T): T {
    return remember(this.derived, build, () => build(this)) as T;
  }
}

/** The name of the object that holds this field. */
export function nameOf({ resource }: Field): string {
  return resource.object.metadata.name;
}
