import type { Field } from '../field';
import type { ApiRule } from '../rule';
import { all, among, at, filled, forbids, format, is, isNot, needs, range, refuse, unique, when } from './constraints';
import {
  cidr,
  dnsLabel,
  ipAddress,
  ipFamilyOf,
  isCidr,
  isSubdomain,
  optionalPort,
  port,
  portName,
  qualifiedName,
  subdomain,
} from './formats';
import { labels } from './metadata';

function isHeadless(spec: Field): boolean {
  return (spec.get('clusterIP').text || spec.texts('clusterIPs[]')[0]) === 'None';
}

function withProtocol(name: string): (port: Field) => string {
  return (entry) =>
    entry.get(name).number ? `${name} ${entry.get(name).value}/${entry.get('protocol').text || 'TCP'}` : '';
}

const routableIp = all(
  ipAddress,
  format(
    (ip) => !/^(?:0\.0\.0\.0$|127\.|169\.254\.|224\.0\.0\.|::1?$|fe80:)/i.test(ip),
    'use an address that is not loopback, link-local or unspecified',
  ),
);
const namedIfSeveral = when(
  (holder) => holder.get('ports').items.length > 1,
  at('ports[]', needs('name', 'each of several ports needs a name')),
);

/** Services and their endpoints. */
export const invalidService: ApiRule = {
  name: 'invalid-service',
  types: {
    Service: [needs('spec')],
    ServiceSpec: [
      when(
        (spec) => !isHeadless(spec) && spec.get('type').text !== 'ExternalName',
        needs('ports', 'give a port, or set clusterIP: None'),
      ),
      namedIfSeveral,
      unique('ports[].name'),
      unique('ports[]', withProtocol('port')),
      unique('ports[]', withProtocol('nodePort')),
      unique('ipFamilies[]'),
      at('selector', labels),
      at(
        'clusterIP clusterIPs[]',
        format((ip) => ip === 'None' || ipFamilyOf(ip) > 0, 'use an IP address or None'),
      ),
      at('externalIPs[]', routableIp),
      at(
        'loadBalancerSourceRanges[]',
        format((text) => isCidr(text.trim()), 'use an address range, such as 192.0.2.0/24'),
      ),
      at('loadBalancerClass', filled, qualifiedName),
      at('ipFamilyPolicy internalTrafficPolicy trafficDistribution', filled),
      at('trafficDistribution', among('PreferClose', 'PreferSameZone', 'PreferSameNode')),
      at('healthCheckNodePort', optionalPort),
      when(is('sessionAffinity', 'ClientIP'), at('sessionAffinityConfig.clientIP.timeoutSeconds', range(1, 86_400))),
      when(is('type', '', 'ClusterIP'), forbids('ports[].nodePort', 'unless type is NodePort or LoadBalancer')),
      when(
        is('type', 'NodePort', 'LoadBalancer'),
        refuse(isHeadless, 'clusterIP', 'cannot be None for this type', 'remove it, or use type ClusterIP'),
      ),
      when(
        (spec) =>
          is('type', 'ExternalName')(spec) || (is('type', '', 'ClusterIP')(spec) && spec.get('externalIPs').isBlank),
        forbids('externalTrafficPolicy', 'for a Service that is not reachable from outside'),
      ),
      when(
        isNot('type', 'LoadBalancer'),
        forbids(
          'loadBalancerSourceRanges loadBalancerClass allocateLoadBalancerNodePorts',
          'unless type is LoadBalancer',
        ),
      ),
      when(
        (spec) => !is('type', 'LoadBalancer')(spec) || !is('externalTrafficPolicy', 'Local')(spec),
        forbids('healthCheckNodePort', 'unless type is LoadBalancer and externalTrafficPolicy is Local'),
      ),
      when(
        is('type', 'ExternalName'),
        needs('externalName'),
        at(
          'externalName',
          format((name) => isSubdomain(name.replace(/\.$/, '')), 'use a lower-case host name, without scheme or port'),
        ),
        forbids('clusterIP clusterIPs ipFamilies ipFamilyPolicy', 'with type ExternalName'),
      ),
    ],
    ServicePort: [
      at('name', dnsLabel),
      at('port', port),
      at('nodePort targetPort', optionalPort),
      at('targetPort', portName),
      at('appProtocol', filled, qualifiedName),
    ],
    EndpointSubset: [
      namedIfSeveral,
      at('ports[]', needs('port')),
      refuse(
        (subset) => subset.get('addresses').isBlank && subset.get('notReadyAddresses').isBlank,
        '',
        'has no address',
        'give addresses or notReadyAddresses',
      ),
    ],
    EndpointAddress: [at('ip', routableIp), at('hostname', dnsLabel), at('nodeName', subdomain)],
    EndpointPort: [
      at('name', dnsLabel),
      at('appProtocol', qualifiedName),
      when(({ resource }) => resource.object.kind === 'Endpoints', at('port', port)),
    ],
    EndpointSlice: [
      unique('ports[].name'),
      when(is('addressType', 'IPv4', 'IPv6'), at('endpoints[].addresses[]', routableIp)),
    ],
    ServiceCIDRSpec: [at('cidrs[]', cidr)],
  },
};
