import { BlockList } from 'node:net';
import { show, type Field } from '../field';
import type { ApiRule, Constraint } from '../rule';
import { at, exactlyOne, filled, forbids, format, has, is, needs, pattern, refuse, when } from './constraints';
import {
  cidr,
  ipFamilyOf,
  isCidr,
  isSubdomain,
  pathSegment,
  port,
  portName,
  portOrName,
  serviceName,
  subdomain,
} from './formats';

const host = format(
  (name) => isSubdomain(name.replace(/^\*\./, '')),
  'use a lower-case host name such as app.example.com or *.example.com, without scheme, port or path',
);

function blockOf({ text }: Field): { address: string; bits: number; family: 'ipv4' | 'ipv6' } | undefined {
  const [address, bits] = text.split('/');
  // BlockList refuses the leading zeros that Kubernetes takes.
  return isCidr(text) && !/\b0\d+\.|\.0\d/.test(address)
    ? { address, bits: Number(bits), family: ipFamilyOf(address) === 4 ? 'ipv4' : 'ipv6' }
    : undefined;
}

const exceptionsInsideBlock: Constraint = (block, report) => {
  const outer = blockOf(block.get('cidr'));
  if (!outer) return;
  const addresses = new BlockList();
  addresses.addSubnet(outer.address, outer.bits, outer.family);
  for (const field of block.select('except[]')) {
    const inner = blockOf(field);
    if (
      inner &&
      (inner.family !== outer.family || inner.bits <= outer.bits || !addresses.check(inner.address, inner.family))
    )
      report(field, `is ${show(field)}, which is not inside cidr`, 'use a smaller range within it');
  }
};

/** Ingresses and NetworkPolicies. */
export const invalidNetwork: ApiRule = {
  name: 'invalid-network',
  types: {
    Ingress: [
      refuse(
        (ingress) => ingress.get('spec.rules').isBlank && ingress.get('spec.defaultBackend').isBlank,
        'spec',
        'has neither rules nor a defaultBackend',
        'add one of them',
      ),
      (ingress, report) => {
        const [name, annotation] = [
          ingress.get('spec.ingressClassName'),
          ingress.get('metadata.annotations').entry('kubernetes.io/ingress.class'),
        ];
        if (name.isSet && annotation.isSet && name.text !== annotation.text)
          report(annotation, 'differs from spec.ingressClassName', 'remove the annotation');
      },
    ],
    IngressSpec: [at('ingressClassName', filled, subdomain)],
    IngressRule: [
      at(
        'host',
        host,
        format((name) => ipFamilyOf(name) === 0, 'use a host name, not an IP address'),
      ),
    ],
    IngressTLS: [at('hosts[]', host), at('secretName', subdomain)],
    HTTPIngressPath: [
      at('path', pattern(/^\//, 'start it with /')),
      when(
        is('pathType', 'Exact', 'Prefix'),
        needs('path'),
        at('path', pattern(/^(?!.*(?:\/\/|\/\.\.?(?:\/|$)|%2[fF]))/s, 'use a path without //, /./, /../ or %2F')),
      ),
    ],
    IngressBackend: [
      exactlyOne('service resource'),
      at('resource', at('apiGroup', filled, subdomain), at('kind name', pathSegment)),
    ],
    IngressServiceBackend: [
      at('name', serviceName),
      at('port.name', portName),
      refuse(
        (service) => !service.get('port.number').value === service.get('port.name').isBlank,
        'port',
        'needs either a name or a number',
        'set exactly one of them',
      ),
      when((service) => service.get('port.number').value !== 0, at('port.number', port)),
    ],
    IngressClass: [
      needs('spec.controller'),
      at(
        'spec.controller',
        pattern(
          /^(?=.{1,250}$)[a-z0-9][-a-z0-9.]*\/[-\w/.~%!$&'()*+,;=:]+$/,
          'use a name such as example.com/ingress-controller',
        ),
      ),
    ],
    NetworkPolicySpec: [
      refuse(
        (spec) => spec.get('policyTypes').items.length > 2,
        'policyTypes',
        'has more than two items',
        'list Ingress and Egress once each',
      ),
    ],
    NetworkPolicyPort: [
      at('port', filled, portOrName),
      at('endPort', port),
      at('protocol', filled),
      refuse(
        (range) => range.get('endPort').isSet && !(range.get('port').number <= range.get('endPort').number),
        'endPort',
        'needs a port number at or below it',
        'set port to the start of the range',
      ),
    ],
    NetworkPolicyPeer: [
      refuse(
        (peer) => peer.values.every(({ isSet }) => !isSet),
        '',
        'is empty',
        'set podSelector, namespaceSelector or ipBlock',
      ),
      when(has('ipBlock'), forbids('podSelector namespaceSelector', 'beside ipBlock in one item')),
    ],
    IPBlock: [at('cidr except[]', cidr), exceptionsInsideBlock],
  },
};
