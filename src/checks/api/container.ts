import { parseQuantity } from '../../model/quantity';
import { show } from '../field';
import type { ApiRule, Constraint } from '../rule';
import {
  among,
  at,
  atMostOne,
  exactlyOne,
  filled,
  forbids,
  format,
  is,
  isNot,
  keys,
  needs,
  pattern,
  range,
  refuse,
  unique,
  when,
} from './constraints';
import {
  configKey,
  dnsLabel,
  isQualifiedName,
  notNegative,
  optionalPort,
  port,
  portName,
  portOrName,
  quantityNotNegative,
  relativePath,
  subdomain,
} from './formats';

const ENV_FIELDS =
  /^(?:metadata\.(?:name|namespace|uid|(?:labels|annotations)\['.+'\])|spec\.(?:nodeName|host|serviceAccountName)|status\.(?:hostIPs?|podIPs?))$/;
const envName = pattern(/^[ -<>-~]+$/, 'use printable ASCII characters other than =');
export const userId = range(0, 2 ** 31 - 1);

export const resourceName = format(
  (name) =>
    /^(?:cpu|memory|ephemeral-storage|hugepages-.+)$/.test(name) ||
    (name.includes('/') && isQualifiedName(name) && !name.startsWith('requests.')),
  'use cpu, memory, ephemeral-storage, hugepages-SIZE or a name such as example.com/gpu',
);

const requestsWithinLimits: Constraint = (resources, report) => {
  for (const request of resources.select('requests.*')) {
    const name = String(request.key);
    const limit = resources.get('limits').entry(name);
    const [wanted, allowed] = [parseQuantity(request.value), parseQuantity(limit.value)];
    const isExact = name.startsWith('hugepages-') || (name.includes('/') && !name.includes('kubernetes.io/'));
    if (isExact && !Number.isNaN(wanted) && wanted !== allowed)
      report(request, 'differs from its limit, but cannot be overcommitted', 'set the limit to the same amount');
    else if (wanted > allowed * (1 + 1e-12) && Math.ceil(wanted * 1000) > Math.ceil(allowed * 1000))
      report(request, `is ${show(request)}, above its limit of ${show(limit)}`, 'lower the request or raise the limit');
  }
};

const wholeDevices: Constraint = (amount, report) => {
  const name = String(amount.key);
  if (name.includes('/') && !name.includes('kubernetes.io/') && parseQuantity(amount.value) % 1 > 0)
    report(amount, `cannot be ${show(amount)}`, 'use a whole number');
};

const securityProfile = [
  when(is('type', 'Localhost'), needs('localhostProfile', 'type Localhost needs it')),
  when(
    isNot('type', 'Localhost'),
    at('localhostProfile', filled),
    forbids('localhostProfile', 'unless type is Localhost'),
  ),
];

export const invalidContainer: ApiRule = {
  name: 'invalid-container',
  types: {
    Container: [
      needs('image'),
      at('name', dnsLabel),
      unique('ports[].name'),
      unique('volumeMounts[].mountPath volumeDevices[].devicePath'),
      unique('resizePolicy[].resourceName'),
      at('restartPolicy', filled),
      at('livenessProbe.successThreshold startupProbe.successThreshold', range(0, 1)),
      at(
        'readinessProbe',
        refuse(
          (probe) => probe.get('terminationGracePeriodSeconds').isSet,
          'terminationGracePeriodSeconds',
          'is not allowed in a readiness probe',
          'remove it',
        ),
      ),
      when(
        (container) => container.get('securityContext.privileged').value !== true,
        at(
          'volumeMounts[]',
          refuse(
            is('mountPropagation', 'Bidirectional'),
            'mountPropagation',
            'is Bidirectional, which needs a privileged container',
            'use HostToContainer, or set securityContext.privileged',
          ),
        ),
      ),
    ],
    ContainerPort: [at('containerPort', port), at('hostPort', optionalPort), at('name', portName)],
    ContainerResizePolicy: [
      at('resourceName', among('cpu', 'memory')),
      at('restartPolicy', among('NotRequired', 'RestartContainer')),
    ],
    EnvVar: [at('name', envName), atMostOne('value valueFrom')],
    EnvVarSource: [
      exactlyOne('fieldRef resourceFieldRef configMapKeyRef secretKeyRef fileKeyRef'),
      at(
        'fieldRef.fieldPath',
        pattern(
          ENV_FIELDS,
          "use metadata.name, metadata.namespace, metadata.uid, metadata.labels['KEY'], metadata.annotations['KEY'], spec.nodeName, spec.serviceAccountName, status.hostIP or status.podIP",
        ),
      ),
      at('configMapKeyRef secretKeyRef', needs('name'), at('name', subdomain), at('key', configKey)),
    ],
    EnvFromSource: [
      exactlyOne('configMapRef secretRef'),
      at('prefix', envName),
      at(
        'configMapRef secretRef',
        needs('name'),
        at(
          'name',
          format((name) => /^[a-z0-9][-a-z0-9.]{0,252}$/.test(name), 'use the name of the object'),
        ),
      ),
    ],
    ObjectFieldSelector: [
      at('apiVersion', among('v1')),
      at(
        'fieldPath',
        format(
          (path) => isQualifiedName(/\['(.*)'\]$/.exec(path)?.[1].toLowerCase() ?? 'none'),
          'put a valid key in the brackets',
        ),
      ),
    ],
    ResourceFieldSelector: [
      at(
        'resource',
        pattern(
          /^(?:limits|requests)\.(?:cpu|memory|ephemeral-storage|hugepages-.*)$/,
          'use limits.cpu, limits.memory, requests.cpu, requests.memory or the like',
        ),
      ),
      at('divisor', (divisor, report) => {
        const [amount, isCpu] = [parseQuantity(divisor.value), divisor.parent?.get('resource').text.endsWith('.cpu')];
        const units = isCpu ? [0.001, 1] : [0, 1, 2, 3, 4, 5, 6].flatMap((power) => [1000 ** power, 1024 ** power]);
        if (amount && !units.includes(amount))
          report(divisor, `cannot be ${show(divisor)}`, isCpu ? 'use 1 or 1m' : 'use 1 or a unit such as 1Mi');
      }),
    ],
    ResourceRequirements: [
      at('limits requests', keys(resourceName), at('*', quantityNotNegative, wholeDevices)),
      requestsWithinLimits,
    ],
    VolumeMount: [
      atMostOne('subPath subPathExpr'),
      at('subPath subPathExpr', relativePath),
      at('mountPropagation recursiveReadOnly', filled),
      at('recursiveReadOnly', among('Disabled', 'IfPossible', 'Enabled')),
      refuse(
        (mount) => is('recursiveReadOnly', 'IfPossible', 'Enabled')(mount) && mount.get('readOnly').value !== true,
        'recursiveReadOnly',
        'needs readOnly',
        'set readOnly: true',
      ),
    ],
    Probe: [
      exactlyOne('exec httpGet tcpSocket grpc'),
      at('initialDelaySeconds timeoutSeconds periodSeconds successThreshold failureThreshold', notNegative),
      at('terminationGracePeriodSeconds', range(1)),
    ],
    LifecycleHandler: [exactlyOne('exec httpGet tcpSocket sleep'), at('sleep.seconds', notNegative)],
    ExecAction: [needs('command')],
    HTTPGetAction: [
      at('port', portOrName),
      at('httpHeaders[].name', pattern(/^[-A-Za-z0-9]+$/, 'use letters, digits and hyphens')),
    ],
    TCPSocketAction: [at('port', portOrName)],
    GRPCAction: [at('port', port)],
    SecurityContext: [
      at('runAsUser runAsGroup', userId),
      at('procMount', filled),
      when(
        (context) => context.get('allowPrivilegeEscalation').value === false,
        refuse(
          (context) => context.get('privileged').value === true,
          'privileged',
          'contradicts allowPrivilegeEscalation: false',
          'remove one of them',
        ),
        refuse(
          (context) => context.texts('capabilities.add[]').includes('CAP_SYS_ADMIN'),
          'capabilities.add',
          'has CAP_SYS_ADMIN, which contradicts allowPrivilegeEscalation: false',
          'remove one of them',
        ),
      ),
    ],
    SeccompProfile: [...securityProfile, at('localhostProfile', relativePath)],
    AppArmorProfile: securityProfile,
  },
};
