import { suggest } from '../../base/errors/suggest';
import { show, type Field } from '../field';
import type { ApiRule, Constraint } from '../rule';
import { among, at, filled, forbids, has, is, needs, pattern, range, refuse, unique, when } from './constraints';
import { userId } from './container';
import { dnsLabel, ipAddress, labelValue, positive, qualifiedName, subdomain } from './formats';
import { labels } from './metadata';

const CONTAINERS = 'containers[] initContainers[]';

/** A StatefulSet's pods also get a volume for each claim template. */
const mountsHaveVolumes: Constraint = (pod, report) => {
  const owner = pod.parent?.parent;
  const volumes = new Set([
    ...pod.texts('volumes[].name'),
    ...(owner?.texts('volumeClaimTemplates[].metadata.name') ?? []),
  ]);
  for (const pattern of [
    'containers[].volumeMounts[].name',
    'initContainers[].volumeMounts[].name',
    'containers[].volumeDevices[].name',
  ]) {
    for (const name of pod.select(pattern)) {
      if (!name.text || volumes.has(name.text)) continue;
      report(
        name,
        `is ${show(name)}, but the pod has no such volume`,
        `add it to the pod's volumes${volumes.size > 0 ? `, or ${suggest(name.text, [...volumes])}` : ''}`,
      );
    }
  }
};

const sleepsWithinGrace: Constraint = (pod, report) => {
  const grace = pod.get('terminationGracePeriodSeconds').isSet ? pod.get('terminationGracePeriodSeconds').number : 30;
  for (const seconds of pod.select('containers[].lifecycle.*.sleep.seconds')) {
    if (seconds.number > Math.max(grace, 1))
      report(
        seconds,
        `is longer than the pod's grace period of ${grace} seconds`,
        'shorten it, or raise terminationGracePeriodSeconds',
      );
  }
};

function hostPortOf(port: Field): string {
  const isShared =
    port.parent?.parent?.parent?.parent?.get('hostNetwork').value === true && port.resource.object.kind === 'Pod';
  const number = port.get('hostPort').number || (isShared && port.get('containerPort').number);
  return number ? `host port ${port.get('hostIP').text}:${number}/${port.get('protocol').text || 'TCP'}` : '';
}

const weight = at('weight', range(1, 100));

export const invalidPod: ApiRule = {
  name: 'invalid-pod',
  types: {
    Pod: [
      needs('spec'),
      at('spec', at(CONTAINERS, at('image', pattern(/^\S(?:.*\S)?$/s, 'take away the spaces around it')))),
    ],
    PodTemplateSpec: [needs('spec')],
    PodSpec: [
      unique('containers[].name initContainers[].name'),
      unique('volumes[].name'),
      unique('containers[].ports[]', hostPortOf),
      unique('schedulingGates[].name'),
      unique(
        'topologySpreadConstraints[]',
        (spread) => `${spread.get('topologyKey').text} with ${spread.get('whenUnsatisfiable').text}`,
      ),
      mountsHaveVolumes,
      sleepsWithinGrace,
      at(
        'initContainers[]',
        when(
          is('restartPolicy', '', 'Never', 'OnFailure'),
          forbids(
            'lifecycle livenessProbe readinessProbe startupProbe',
            'in an init container without restartPolicy: Always',
          ),
        ),
      ),
      at(CONTAINERS, at('restartPolicy', among('Always', 'OnFailure', 'Never'))),
      forbids('ephemeralContainers', 'when a pod is created'),
      at('serviceAccountName nodeName priorityClassName runtimeClassName', subdomain),
      when(is('serviceAccountName', ''), at('serviceAccount', subdomain)),
      at('runtimeClassName preemptionPolicy', filled),
      at('hostname subdomain', dnsLabel),
      at('nodeSelector', labels),
      at('activeDeadlineSeconds', range(1, 2 ** 31 - 1)),
      at('readinessGates[].conditionType schedulingGates[].name', qualifiedName),
      at('os.name', among('linux', 'windows')),
      when(is('dnsPolicy', 'None'), needs('dnsConfig.nameservers', 'dnsPolicy None needs a name server')),
      refuse(
        (pod) => pod.get('hostPID').value === true && pod.get('shareProcessNamespace').value === true,
        'shareProcessNamespace',
        'cannot be combined with hostPID',
        'remove one of them',
      ),
      when(
        (pod) => pod.get('hostNetwork').value === true,
        at(
          'containers[].ports[]',
          refuse(
            (port) => port.get('hostPort').number > 0 && port.get('hostPort').value !== port.get('containerPort').value,
            'hostPort',
            'differs from containerPort, although the pod uses hostNetwork',
            'make them equal',
          ),
        ),
      ),
      when(
        (pod) => pod.get('hostUsers').value === false,
        at(
          'hostNetwork hostPID hostIPC',
          refuse(({ value }) => value === true, '', 'cannot be combined with hostUsers: false', 'remove one of them'),
        ),
      ),
      when(
        (pod) => pod.get('hostUsers').value !== false,
        at(
          CONTAINERS,
          at(
            'securityContext.procMount',
            refuse(
              ({ text }) => text === 'Unmasked',
              '',
              'is Unmasked, which needs a user namespace',
              'set hostUsers: false on the pod',
            ),
          ),
        ),
      ),
    ],
    PodSecurityContext: [
      at('runAsUser runAsGroup fsGroup supplementalGroups[]', userId),
      at('fsGroupChangePolicy supplementalGroupsPolicy seLinuxChangePolicy', filled),
      at('seLinuxChangePolicy', among('Recursive', 'MountOption')),
      at(
        'sysctls[].name',
        pattern(
          /^(?=.{1,253}$)[a-z0-9](?:[-_a-z0-9]*[a-z0-9])?(?:[./][a-z0-9](?:[-_a-z0-9]*[a-z0-9])?)*$/,
          'use a name such as net.core.somaxconn',
        ),
      ),
      unique('sysctls[].name'),
    ],
    PodDNSConfig: [
      at('nameservers[]', ipAddress),
      refuse(
        (config) => config.get('nameservers').items.length > 3,
        'nameservers',
        'has more than 3 items',
        'remove some',
      ),
      at(
        'searches[]',
        pattern(/^(?:\.|(?=.{1,254}$)_?[a-z0-9](?:[-\w.]*[a-z0-9])?\.?)$/, 'use a lower-case domain name'),
      ),
      at('options[]', needs('name')),
    ],
    HostAlias: [at('ip', ipAddress), at('hostnames[]', subdomain)],
    Toleration: [
      at('key', qualifiedName),
      when(
        is('operator', '', 'Equal'),
        needs('key', 'give a key, or use operator: Exists to tolerate every taint'),
        at('value', labelValue),
      ),
      when(is('operator', 'Exists'), forbids('value', 'with operator Exists')),
      refuse(
        (toleration) => toleration.get('tolerationSeconds').isSet && toleration.get('effect').text !== 'NoExecute',
        'tolerationSeconds',
        'needs the effect NoExecute',
        'set that effect, or remove it',
      ),
    ],
    NodeSelectorTerm: [
      at('matchExpressions[]', at('key', qualifiedName)),
      at(
        'matchFields[]',
        at('key', among('metadata.name')),
        at('operator', among('In', 'NotIn')),
        at('values[]', subdomain),
      ),
    ],
    NodeSelector: [at('nodeSelectorTerms[].matchExpressions[].values[]', labelValue)],
    NodeSelectorRequirement: [
      when(is('operator', 'In', 'NotIn'), needs('values', 'In and NotIn need values')),
      when(is('operator', 'Exists', 'DoesNotExist'), forbids('values', 'with Exists or DoesNotExist')),
      refuse(
        (term) => is('operator', 'Gt', 'Lt')(term) && term.get('values').items.length !== 1,
        'values',
        'must hold one value for Gt and Lt',
        'give exactly one',
      ),
    ],
    PreferredSchedulingTerm: [weight],
    WeightedPodAffinityTerm: [weight],
    PodAffinityTerm: [
      at('topologyKey matchLabelKeys[] mismatchLabelKeys[]', qualifiedName),
      at('namespaces[]', dnsLabel),
      when(has('matchLabelKeys'), needs('labelSelector', 'matchLabelKeys needs it')),
    ],
    TopologySpreadConstraint: [
      at('maxSkew minDomains', positive),
      at('nodeAffinityPolicy nodeTaintsPolicy', filled),
      at('matchLabelKeys[]', qualifiedName),
      when(has('matchLabelKeys'), needs('labelSelector', 'matchLabelKeys needs it')),
      when(is('whenUnsatisfiable', 'ScheduleAnyway'), forbids('minDomains', 'with ScheduleAnyway')),
    ],
  },
};
