import { isRecord } from '../../base/data';
import { describe, type Resource } from '../../model/object';
import { RBAC } from '../api/rbac';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import { AUTOSCALER, scaleTargetOf } from '../references/autoscaler-target';
import type { Rule } from '../rule';
import { APPLICATION, settingsIn, sourcesOf } from './applications';

/** Values that something in the cluster changes or removes, so that Argo CD never sees the object as synced. */
export const argocdDrift: Rule = {
  name: 'argocd-drift',
  check(inventory, report) {
    const { app } = inventory.input;
    const isFollowed = ({ resource }: Field): boolean =>
      !resource.sealed && (!app || inventory.shared(ownerOf).has(resource));
    for (const field of inventory
      .all(APPLICATION)
      .flatMap((root) => zeroValuesIn(root.get('spec')))
      .filter(isFollowed)) {
      report(
        field,
        'holds only a default, which Argo CD removes, so the Application that follows this one is never synced',
        'remove it',
        app ? 'error' : 'warning',
      );
    }

    for (const job of inventory.all('Job.batch')) {
      const isHook = job
        .get('metadata.annotations')
        .keys.some((key) => key === 'argocd.argoproj.io/hook' || key === 'helm.sh/hook');
      const ttl = job.get('spec.ttlSecondsAfterFinished');
      // `lint` cannot tell whether Argo CD follows the Job at all.
      if (app && ttl.isSet && !isHook && isFollowed(job))
        report(
          ttl,
          'deletes the finished Job, so Argo CD creates and runs it again for ever',
          'remove it, or annotate the Job with argocd.argoproj.io/hook',
          'warning',
        );
    }
    for (const autoscaler of inventory.all(AUTOSCALER)) {
      const { from, groupKind } = scaleTargetOf(autoscaler);
      const [least, most] = [autoscaler.get('spec.minReplicas').value ?? 1, autoscaler.get('spec.maxReplicas').value];
      for (const replicas of inventory
        .find(groupKind, inventory.namespaceOf(from), from.text)
        .filter(isFollowed)
        .flatMap((target) => target.select('spec.replicas'))) {
        if ((replicas.value === least && least === most) || isIgnored(inventory, replicas.resource)) continue;
        report(
          replicas,
          `is also set by ${describe(autoscaler.resource.object)}, so each sync undoes its scaling`,
          'remove it',
          'warning',
        );
      }
    }
    for (const role of inventory.all(`ClusterRole.${RBAC}`)) {
      if (role.get('aggregationRule').isSet && !role.get('rules').isBlank && isFollowed(role))
        report(
          role.get('rules'),
          'are overwritten by Kubernetes, as the role has an aggregationRule',
          'move them to a ClusterRole that the rule selects',
          'warning',
        );
    }
  },
};

function ownerOf({ input }: Inventory): Map<Resource, string> {
  return new Map(
    input.app?.files.flatMap(({ owner, resources }) =>
      owner ? resources.map((resource) => [resource, owner] as const) : [],
    ),
  );
}

function isIgnored(inventory: Inventory, resource: Resource): boolean {
  const { ignoring, isGlobal } = inventory.shared(ignoredDifferences);
  const owner = inventory.shared(ownerOf).get(resource);
  return isGlobal || (owner === undefined ? ignoring.size > 0 : ignoring.has(owner));
}

function ignoredDifferences(inventory: Inventory): { ignoring: Set<string>; isGlobal: boolean } {
  const coversReplicas = (field: Field): boolean =>
    /replicas|managedFieldsManagers/.test(
      field.text || field.items.map((item) => [item.keys, item.texts('*[]')]).join(),
    );
  const applications = inventory.all(APPLICATION).filter((root) => coversReplicas(root.get('spec.ignoreDifferences')));
  const isGlobal = settingsIn(inventory.all('ConfigMap'), 'argocd-cm').some((data) =>
    data.values.some((entry) => String(entry.key).includes('ignoreDifferences') && coversReplicas(entry)),
  );
  return { ignoring: new Set(applications.map(({ resource }) => resource.object.metadata.name)), isGlobal };
}

function isZeroBlock(block: Field): boolean {
  const isZero = (field: Field): boolean =>
    field.isBlank ||
    field.value === false ||
    (isRecord(field.value) && field.key !== 'valuesObject' && field.keys.length === 0);
  return block.values.every((field) => (field.key === 'jsonnet' ? isZeroBlock(field) : isZero(field)));
}

/** Argo CD writes an Application back without them. */
function zeroValuesIn(spec: Field): Field[] {
  const emptyBlocks = [
    ...spec.select('source.directory'),
    ...spec.select('source.helm'),
    ...spec.select('source.kustomize'),
  ].filter(isZeroBlock);
  const recursions = sourcesOf(spec)
    .flatMap((source) => source.select('directory.recurse'))
    .filter(({ value, parent }) => value === false && !emptyBlocks.some((block) => block.value === parent?.value));
  const emptyPolicy = spec.select('syncPolicy').filter((policy) => policy.values.every(({ isBlank }) => isBlank));
  return [...emptyBlocks, ...recursions, ...emptyPolicy];
}
