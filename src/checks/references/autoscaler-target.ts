import { describe, groupKindOf } from '../../model/object';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import type { Rule } from '../rule';
import { podOf } from './pods';
import { resolve, type Reference } from './resolve';

export const AUTOSCALER = 'HorizontalPodAutoscaler.autoscaling';

export function scaleTargetOf(autoscaler: Field): Reference {
  const target = autoscaler.get('spec.scaleTargetRef');
  return {
    from: target.get('name'),
    groupKind: groupKindOf({ apiVersion: target.get('apiVersion').text, kind: target.get('kind').text }),
  };
}

/** An autoscaler has a target. Utilisation is a share of the requests, so without them it never scales. */
export const autoscalerTarget: Rule = {
  name: 'autoscaler-target',
  check(inventory, report) {
    for (const autoscaler of inventory.all(AUTOSCALER)) {
      const [target, ...variants] = resolve(inventory, report, scaleTargetOf(autoscaler));
      const pod = target && podOf(target);
      if (!pod || variants.length > 0) continue;
      for (const { field, resource, container } of utilisationsOf(autoscaler)) {
        const asks = (holder: Field): boolean =>
          ['requests', 'limits'].some((name) => holder.get('resources').entry(name).entry(resource).isSet);
        const running = [
          ...pod.select('spec.containers[]'),
          ...pod.select('spec.initContainers[]').filter((init) => init.get('restartPolicy').text === 'Always'),
        ];
        const measured = running.filter((one) => !container || one.get('name').text === container);
        // Istio's injector fills in a container whose image is `auto`.
        const lacking = measured
          .filter((one) => !asks(one) && one.get('image').text !== 'auto')
          .map((one) => one.get('name').text);
        const name = describe(target.resource.object);
        if (measured.length === 0)
          report(
            field,
            `measures the container ${container}, which ${name} does not have`,
            'correct the name',
            'warning',
          );
        if (
          lacking.length === 0 ||
          asks(pod.get('spec')) ||
          inventory.shared(defaultedRequests).has(`${inventory.namespaceOf(pod)} ${resource}`)
        )
          continue;
        if (inventory.isDeclared('LimitRange', inventory.namespaceOf(pod), '*')) continue;
        report(
          field,
          `scales on ${resource} utilisation, but ${name} requests no ${resource} for ${lacking.join(', ')}`,
          `set resources.requests.${resource} on every container of the pod`,
        );
      }
    }
  },
};

function utilisationsOf(autoscaler: Field): { field: Field; resource: string; container?: string }[] {
  const spec = autoscaler.get('spec');
  // With no metric it aims for 80% of the CPU; version 1 keeps other metrics in an annotation.
  if (spec.get('metrics').isBlank)
    return autoscaler.get('metadata.annotations').entry('autoscaling.alpha.kubernetes.io/metrics').isSet
      ? []
      : [{ field: spec, resource: 'cpu' }];
  return [...spec.select('metrics[].resource'), ...spec.select('metrics[].containerResource')]
    .filter((field) => field.get('target.averageUtilization').isSet || field.get('targetAverageUtilization').isSet)
    .map((field) => ({ field, resource: field.get('name').text, container: field.get('container').text }));
}

/** As `namespace resource`: the requests that a LimitRange fills in. */
function defaultedRequests(inventory: Inventory): Set<string> {
  const amounts = inventory.all('LimitRange').flatMap((range) => range.select('spec.limits[].*.*'));
  return new Set(amounts.map((amount) => `${inventory.namespaceOf(amount)} ${amount.key}`));
}
