// What a cluster will hold beyond the objects under check.

import { IN_CLUSTER } from '../../model/application-spec';
import { hasFailed } from '../../model/failure';
import { isSystemNamespace, isBuiltIn } from '../../model/kinds';
import { groupKindOf } from '../../model/object';
import { RBAC } from '../api/rbac';
import { applicationSpecs, filesByOwner, sourcesOf } from '../argocd/applications';
import type { Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import { COPY_ANNOTATION, ISSUER_ANNOTATION, PASSIVE, SECRET_MAKERS } from './makers';
import { commandLineOf, containersOf, podsOf } from './pods';

/** Built on the first reference that finds no object. In its keys, `*` stands for every kind or namespace. */
export class RunTime {
  static of(inventory: Inventory): RunTime {
    return new RunTime(inventory);
  }

  /** `kind namespace/name` */
  private readonly made = new Set<string>();
  /** Namespaces that a chart which we cannot see installs into; the empty one stands for cluster-scoped objects. */
  private readonly unseen = new Set<string>();
  /** `kind namespace` */
  private readonly possible = new Set<string>();
  /** Namespaces with a custom resource that is not passive. */
  private readonly operated = new Set<string>();

  private constructor(private readonly inventory: Inventory) {
    this.noteFailedCharts();
    this.noteControllers();
    this.noteSetUpJobs();
    this.noteApplications();
    this.notePermissions();
  }

  /** Whether something is known to make the object, or we cannot tell and have no reason to doubt it. */
  provides(kind: string, namespace: string, name: string): boolean {
    const isClaimOfSet =
      kind === 'PersistentVolumeClaim' && this.made.has(`${kind} ${namespace}/${name.replace(/\d+$/, '')}`);
    return (
      this.unseen.has(namespace) ||
      this.made.has(`${kind} ${namespace}/${name}`) ||
      this.made.has(`${kind} */${name}`) ||
      isClaimOfSet
    );
  }

  /** Whether something outside the app could make such an object. */
  mayProvide(kind: string, namespace: string): boolean {
    const isShared =
      (namespace !== 'default' && isSystemNamespace(namespace)) ||
      this.inventory.isDeclared('Namespace', '', namespace);
    return isShared || [`${kind} ${namespace}`, `* ${namespace}`, '* *'].some((key) => this.possible.has(key));
  }

  /** Whether the namespace holds an operator's custom resource, or a pod that may create pods. */
  hasOperator(namespace: string): boolean {
    return this.operated.has(namespace) || this.possible.has(`Pod ${namespace}`);
  }

  private add(
    kind: string,
    owner: Field,
    names: readonly string[],
    namespace = this.inventory.namespaceOf(owner),
  ): void {
    for (const name of names) this.made.add(`${kind} ${namespace}/${name}`);
  }

  /** What a chart with an error of its own would have made is not known. */
  private noteFailedCharts(): void {
    for (const { namespace = 'default', resources } of this.inventory.input.app?.model.units.filter(hasFailed) ?? []) {
      this.unseen.add('').add(namespace);
      for (const { object } of resources) this.unseen.add(object.metadata.namespace ?? namespace);
    }
  }

  private noteControllers(): void {
    const { inventory } = this;
    for (const root of inventory.objects) {
      const { object } = root.resource;
      const annotations = root.get('metadata.annotations');
      const maker = SECRET_MAKERS.get(groupKindOf(object));
      if (maker)
        this.add('Secret', root, maker.map((pattern) => root.texts(pattern)).find(({ length }) => length > 0) ?? []);
      else if (!isBuiltIn(object) && !PASSIVE.test(groupKindOf(object))) {
        this.possible.add(`* ${inventory.namespaceOf(root) || '*'}`);
        this.operated.add(inventory.namespaceOf(root));
      }
      if (annotations.keys.some((key) => ISSUER_ANNOTATION.test(key)))
        this.add('Secret', root, [
          ...root.texts('spec.tls[].secretName'),
          ...root.texts('spec.listeners[].tls.certificateRefs[].name'),
        ]);
      if (annotations.keys.some((key) => COPY_ANNOTATION.test(key))) this.add(object.kind, root, [nameOf(root)], '*');
      if (root.get('spec.secretTemplate.annotations').keys.some((key) => COPY_ANNOTATION.test(key)))
        this.add('Secret', root, root.texts('spec.secretName'), '*');
    }
    for (const bundle of inventory.all('Bundle.trust.cert-manager.io'))
      for (const kind of ['ConfigMap', 'Secret']) this.add(kind, bundle, [nameOf(bundle)], '*');
    for (const set of inventory.all('StatefulSet.apps'))
      this.add(
        'PersistentVolumeClaim',
        set,
        set.texts('spec.volumeClaimTemplates[].metadata.name').map((name) => `${name}-${nameOf(set)}-`),
      );
    for (const operated of inventory.all('Kiali.kiali.io', 'Gateway.gateway.networking.k8s.io'))
      for (const kind of ['Service', 'Pod', 'Deployment'])
        this.possible.add(`${kind} ${inventory.namespaceOf(operated)}`);
    for (const kiali of inventory.all('Kiali.kiali.io'))
      this.add(
        'Service',
        kiali,
        [kiali.get('spec.deployment.instance_name').text || 'kiali'],
        kiali.get('spec.deployment.namespace').text || undefined,
      );
  }

  /** A Job or init container that is told a name, as in `--secret-name=webhook-tls`, is taken to make that object. */
  private noteSetUpJobs(): void {
    for (const pod of this.inventory.shared(podsOf)) {
      for (const container of pod.resource.object.kind.endsWith('Job')
        ? containersOf(pod)
        : pod.select('spec.initContainers[]')) {
        const words = [...commandLineOf(container), ...container.select('env[].value')].flatMap(({ text }) =>
          text.split(/[^-\w.]+/),
        );
        for (const kind of ['Secret', 'ConfigMap']) this.add(kind, pod, words);
        if (words.includes('redis-initial-password')) this.add('Secret', pod, ['argocd-redis']);
      }
    }
  }

  private noteApplications(): void {
    for (const spec of applicationSpecs(this.inventory)) {
      const [server, cluster, namespace] = ['server', 'name', 'namespace'].map(
        (key) => spec.get('destination').entry(key).text,
      );
      const isElsewhere =
        !`${server}${cluster}`.includes('{{') && !server.startsWith(IN_CLUSTER) && cluster !== 'in-cluster';
      if (isElsewhere || this.inventory.shared(filesByOwner).has(nameOf(spec))) continue;
      if (sourcesOf(spec).some((source) => source.get('chart').isSet || source.get('helm').isSet))
        this.unseen.add(namespace).add('');
      // An Application that deploys into Argo CD's own namespace is an app of apps, and those may deploy anywhere.
      else
        for (const scope of namespace === '' ||
        namespace.includes('{{') ||
        namespace === this.inventory.namespaceOf(spec)
          ? ['*']
          : [namespace, ''])
          this.possible.add(`* ${scope}`);
    }
  }

  /** A pod that may create Secrets or ConfigMaps may make its own. Argo CD may, but does not. */
  private notePermissions(): void {
    const { inventory } = this;
    for (const binding of inventory.all(`RoleBinding.${RBAC}`, `ClusterRoleBinding.${RBAC}`)) {
      const kind = binding.get('roleRef.kind').text;
      const [role] = inventory.find(
        `${kind}.${RBAC}`,
        kind === 'Role' ? inventory.namespaceOf(binding) : '',
        binding.get('roleRef.name').text,
      );
      if (
        !role ||
        role.get('metadata.labels').entry('app.kubernetes.io/part-of').text === 'argocd' ||
        nameOf(role).startsWith('argocd-')
      )
        continue;
      const creatable = role
        .select('rules[]')
        .filter((rule) => rule.texts('verbs[]').some((verb) => verb === 'create' || verb === '*'))
        .flatMap((rule) => rule.texts('resources[]'));
      for (const subject of binding.select('subjects[]')) {
        for (const made of ['Secret', 'ConfigMap', 'Service', 'Pod']) {
          if (creatable.includes(`${made.toLowerCase()}s`))
            this.possible.add(`${made} ${subject.get('namespace').text || inventory.namespaceOf(binding)}`);
        }
      }
    }
  }
}
