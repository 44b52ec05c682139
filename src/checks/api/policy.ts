import { parseQuantity } from '../../model/quantity';
import { show } from '../field';
import type { ApiRule, Constraint } from '../rule';
import {
  among,
  at,
  atMostOne,
  filled,
  forbids,
  format,
  is,
  keys,
  needs,
  range,
  refuse,
  unique,
  when,
} from './constraints';
import { resourceName } from './container';
import {
  atMostAll,
  countOrPercent,
  dnsLabel,
  isQualifiedName,
  pathSegment,
  positive,
  quantityNotNegative,
  quantityPositive,
} from './formats';

const METRIC_SOURCES = {
  Resource: 'resource',
  ContainerResource: 'containerResource',
  Pods: 'pods',
  Object: 'object',
  External: 'external',
};
const QUOTA_AMOUNTS =
  /^(?:(?:requests\.|limits\.)?(?:cpu|memory|ephemeral-storage)|(?:requests\.)?(?:storage|hugepages-.+))$/;
const QUOTA_COUNTS =
  /^(?:pods|resourcequotas|services(?:\.nodeports|\.loadbalancers)?|replicationcontrollers|secrets|configmaps|persistentvolumeclaims)$/;

function needsTarget(...names: string[]): Constraint {
  return at(
    'target',
    refuse(
      (target) => names.every((name) => !target.get(name).isSet),
      '',
      `has no ${names.join(' or ')}`,
      'set the value to aim for',
    ),
  );
}

/** Each bound of a LimitRange may not exceed those after it. */
const boundsInOrder: Constraint = (item, report) => {
  const bounds = item.get('type').text === 'Pod' ? ['min', 'max'] : ['min', 'defaultRequest', 'default', 'max'];
  for (const [index, bound] of bounds.entries()) {
    for (const amount of item.entry(bound).values) {
      const above = bounds
        .slice(index + 1)
        .find(
          (other) => parseQuantity(amount.value) > parseQuantity(item.entry(other).entry(String(amount.key)).value),
        );
      if (above) report(amount, `is ${show(amount)}, which is above ${above}`, `keep to ${bounds.join(' <= ')}`);
    }
  }
};

/** Autoscalers, disruption budgets, quotas, limit ranges, and priority and runtime classes. */
export const invalidPolicy: ApiRule = {
  name: 'invalid-policy',
  types: {
    HorizontalPodAutoscaler: [needs('spec')],
    HorizontalPodAutoscalerSpec: [
      at('minReplicas maxReplicas targetCPUUtilizationPercentage', positive),
      refuse(
        (spec) => spec.get('maxReplicas').number < spec.get('minReplicas').number,
        'maxReplicas',
        'is below minReplicas',
        'raise it, or lower minReplicas',
      ),
      at(
        'scaleTargetRef',
        when(
          (target) => target.get('kind').text !== 'ReplicationController',
          needs('apiVersion', 'give the apiVersion of the target, such as apps/v1'),
          at(
            'apiVersion',
            format((text) => /^[^/]+\/[^/]*$/.test(text), 'give group and version, such as apps/v1'),
          ),
        ),
      ),
    ],
    CrossVersionObjectReference: [at('kind name', pathSegment)],
    MetricSpec: [
      at('type', among(...Object.keys(METRIC_SOURCES))),
      atMostOne(Object.values(METRIC_SOURCES).join(' ')),
      ...Object.entries(METRIC_SOURCES).map(([type, source]) =>
        when(is('type', type), needs(source, `type ${type} needs it`)),
      ),
      at(
        'resource containerResource',
        needsTarget('averageUtilization', 'averageValue'),
        at('target', atMostOne('averageUtilization averageValue')),
      ),
      at('containerResource', at('name', resourceName), at('container', dnsLabel)),
      at('pods', needsTarget('averageValue')),
      at('object external', needsTarget('value', 'averageValue')),
      at('external.target', atMostOne('value averageValue')),
    ],
    MetricIdentifier: [at('name', pathSegment)],
    MetricTarget: [
      at('type', among('Utilization', 'Value', 'AverageValue')),
      at('value averageValue', quantityPositive),
      at('averageUtilization', positive),
    ],
    HPAScalingRules: [
      at('stabilizationWindowSeconds', range(0, 3600)),
      at('selectPolicy', filled, among('Max', 'Min', 'Disabled')),
      at(
        'policies',
        refuse(({ isBlank }) => isBlank, '', 'is empty', 'add a policy, or remove the list'),
      ),
    ],
    HPAScalingPolicy: [
      at('type', among('Pods', 'Percent')),
      at('value', positive),
      at('periodSeconds', range(1, 1800)),
    ],
    PodDisruptionBudgetSpec: [
      atMostOne('minAvailable maxUnavailable'),
      at('minAvailable maxUnavailable', countOrPercent, atMostAll),
      at('unhealthyPodEvictionPolicy', filled),
    ],
    ResourceQuotaSpec: [
      at(
        'hard',
        keys(
          format(
            (name) =>
              QUOTA_AMOUNTS.test(name) || QUOTA_COUNTS.test(name) || (name.includes('/') && isQualifiedName(name)),
            'use a name such as requests.cpu, limits.memory, pods or count/deployments.apps',
          ),
        ),
      ),
      at(
        'hard.*',
        quantityNotNegative,
        refuse(
          ({ key, value }) => QUOTA_COUNTS.test(String(key)) && parseQuantity(value) % 1 > 0,
          '',
          'is not a whole number',
          'use one',
        ),
      ),
    ],
    LimitRangeSpec: [unique('limits[].type')],
    LimitRangeItem: [
      at(
        'type',
        format(
          (type) =>
            /^(?:Pod|Container|PersistentVolumeClaim)$/.test(type) || (type.includes('/') && isQualifiedName(type)),
          'use Container, Pod or PersistentVolumeClaim',
        ),
      ),
      when(
        is('type', 'Pod', 'Container'),
        at('min max default defaultRequest maxLimitRequestRatio', keys(resourceName)),
      ),
      when(is('type', 'Pod'), forbids('default.* defaultRequest.*', 'for type Pod')),
      refuse(
        (item) =>
          is('type', 'PersistentVolumeClaim')(item) && !item.get('min.storage').isSet && !item.get('max.storage').isSet,
        '',
        'limits no storage',
        'set min.storage or max.storage',
      ),
      at(
        'maxLimitRequestRatio.*',
        refuse(({ value }) => parseQuantity(value) < 1, '', 'is below 1', 'use 1 or more'),
      ),
      boundsInOrder,
    ],
    PriorityClass: [
      at('preemptionPolicy', filled),
      when(
        (root) => !/^system-(?:cluster|node)-critical$/.test(root.get('metadata.name').text),
        at('value', range(-(2 ** 31), 1_000_000_000)),
        at(
          'metadata.name',
          format((name) => !name.startsWith('system-'), 'do not start it with system-, which is reserved'),
        ),
      ),
    ],
    RuntimeClass: [at('handler', dnsLabel)],
  },
};
