import type { Field } from '../field';
import { hasLabel, matchesSelector } from '../references/selectors';
import type { ApiRule, Constraint } from '../rule';
import { among, at, forbids, is, needs, refuse, when } from './constraints';
import { atMostAll, countOf, countOrPercent, dnsLabel, notNegative } from './formats';

export const MISMATCH = "does not match the labels of the pod's template";
export const MISMATCH_FIX = 'give template.metadata.labels every label that the selector asks for';

const selectorFitsTemplate: Constraint = (spec, report) => {
  const selector = spec.get('selector');
  if (!selector.isSet) return;
  if (selector.select('matchLabels.*').length === 0 && selector.get('matchExpressions').isBlank)
    report(selector, 'is empty', "give matchLabels with labels of the pod's template");
  else if (!matchesSelector(selector, spec.get('template.metadata.labels'))) report(selector, MISMATCH, MISMATCH_FIX);
};

const longRunning = [
  at('replicas minReadySeconds revisionHistoryLimit', notNegative),
  at('template.spec.restartPolicy', among('Always')),
  forbids('template.spec.activeDeadlineSeconds', 'in pods that run for good'),
];

function countOr(field: Field, fallback: number): number {
  return field.isSet ? countOf(field) : fallback;
}

const rollingCounts = [at('maxUnavailable maxSurge', countOrPercent), at('maxUnavailable', atMostAll)];

/** Deployments, StatefulSets, DaemonSets and ReplicaSets. */
export const invalidWorkload: ApiRule = {
  name: 'invalid-workload',
  types: {
    Deployment: [needs('spec')],
    StatefulSet: [needs('spec')],
    DaemonSet: [needs('spec')],
    ReplicaSet: [needs('spec')],
    DeploymentSpec: [
      ...longRunning,
      selectorFitsTemplate,
      refuse(
        (spec) => countOr(spec.get('progressDeadlineSeconds'), 600) <= countOr(spec.get('minReadySeconds'), 0),
        'progressDeadlineSeconds',
        'is not above minReadySeconds',
        'raise it; its default is 600',
      ),
    ],
    DeploymentStrategy: [when(is('type', 'Recreate'), forbids('rollingUpdate', 'with type Recreate'))],
    RollingUpdateDeployment: [
      ...rollingCounts,
      refuse(
        (update) => countOf(update.get('maxUnavailable')) === 0 && countOf(update.get('maxSurge')) === 0,
        'maxUnavailable',
        'and maxSurge are both 0',
        'raise one of them',
      ),
    ],
    StatefulSetSpec: [
      ...longRunning,
      selectorFitsTemplate,
      at('volumeClaimTemplates[]', needs('metadata.name')),
      at('ordinals.start updateStrategy.rollingUpdate.partition', notNegative),
      at('serviceName', dnsLabel),
      at('persistentVolumeClaimRetentionPolicy.*', among('Retain', 'Delete')),
      when(is('updateStrategy.type', 'OnDelete'), forbids('updateStrategy.rollingUpdate', 'with type OnDelete')),
    ],
    DaemonSetSpec: [...longRunning, selectorFitsTemplate],
    DaemonSetUpdateStrategy: [
      when(
        is('type', '', 'RollingUpdate'),
        at(
          'rollingUpdate',
          ...rollingCounts,
          at('maxSurge', atMostAll),
          refuse(
            (update) => countOr(update.get('maxUnavailable'), 1) > 0 === countOr(update.get('maxSurge'), 0) > 0,
            '',
            'needs exactly one of maxUnavailable and maxSurge above 0',
            'set the other to 0; maxUnavailable is 1 by default',
          ),
        ),
      ),
    ],
    ReplicaSetSpec: [...longRunning, needs('template'), selectorFitsTemplate],
    ReplicationController: [needs('spec')],
    ReplicationControllerSpec: [
      ...longRunning,
      needs('template.metadata.labels'),
      refuse(
        (spec) =>
          !spec.get('selector').values.every((wanted) => hasLabel(spec.get('template.metadata.labels'), wanted)),
        'selector',
        MISMATCH,
        MISMATCH_FIX,
      ),
    ],
  },
};
