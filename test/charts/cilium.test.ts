import { BlockList } from 'node:net';
import { CiliumLoadBalancer, Cluster } from 'argosmith';
import fc from 'fast-check';
import { findOverlap, intervalOf } from '../../charts/cilium/addresses';
import { REPO_PROPS, synth, testApp } from '../support/app';

const RANGE = { start: '192.0.2.10', stop: '192.0.2.20' };
const CIDR = { cidr: '2001:db8::/112' };

function build(props) {
  const app = testApp(REPO_PROPS);
  new CiliumLoadBalancer(app, 'lan', props);
  return synth(app);
}

test('the pool and its policy are applied along with Argo CD, without a namespace', () => {
  const serviceSelector = { matchLabels: { lan: 'yes' } };
  const { find, tree } = build({
    blocks: [RANGE, CIDR, { start: '192.0.2.30' }],
    serviceSelector,
    allowFirstLastIPs: false,
    l2Announcements: { interfaces: ['^eth'] },
  });
  expect(find('CiliumLoadBalancerIPPool').spec).toEqual({
    blocks: [RANGE, CIDR, { start: '192.0.2.30', stop: '192.0.2.30' }],
    serviceSelector,
    allowFirstLastIPs: 'No',
  });
  expect(find('CiliumL2AnnouncementPolicy').spec).toEqual({
    loadBalancerIPs: true,
    interfaces: ['^eth'],
    serviceSelector,
  });
  expect(Object.keys(tree).filter((path) => path.includes('cilium'))).toEqual([
    'bootstrap/ciliuml2announcementpolicy.cilium.io_lan.yaml',
    'bootstrap/ciliumloadbalancerippool.cilium.io_lan.yaml',
  ]);
});

test.each([
  ['1.14', 'cilium.io/v2alpha1', 'cidrs'],
  ['v1.15.2', 'cilium.io/v2alpha1', 'blocks'],
  ['1.17', 'cilium.io/v2alpha1', 'blocks'],
  ['1.18', 'cilium.io/v2', 'blocks'],
  [undefined, 'cilium.io/v2', 'blocks'],
])('Cilium %s gets a pool of %s with %s', (ciliumVersion, apiVersion, field) => {
  const { find } = build({ blocks: [CIDR], ciliumVersion });
  expect(find('CiliumLoadBalancerIPPool').apiVersion).toBe(apiVersion);
  expect(find('CiliumLoadBalancerIPPool').spec).toEqual({ [field]: [CIDR] });
  expect(find('CiliumL2AnnouncementPolicy').apiVersion).toBe('cilium.io/v2alpha1');
});

test('the policy can be left out', () => {
  expect(
    build({ blocks: [CIDR], ciliumVersion: '1.13', l2Announcements: false }).find('CiliumL2AnnouncementPolicy'),
  ).toBeUndefined();
});

test.each([
  [{ blocks: [] }, /at least one/],
  [{ blocks: [{ start: '192.0.2.300' }] }, /blocks\[0\] has "192.0.2.300", which is not an IP address/],
  [{ blocks: [{ start: '192.0.2.010' }] }, /not an IP address/],
  [{ blocks: [{ start: 'fe80::1%eth0' }] }, /not an IP address/],
  [{ blocks: [{ start: '::ffff:192.0.2.1' }] }, /write it as IPv4/],
  [{ blocks: [{ start: '192.0.2.20', stop: '192.0.2.3' }] }, /ends before it starts/],
  [{ blocks: [{ start: '192.0.2.1', stop: '2001:db8::1' }] }, /mixes IPv4 and IPv6/],
  [{ blocks: [{ cidr: '192.0.2.0' }] }, /not a CIDR/],
  [{ blocks: [{ cidr: '192.0.2.0/33' }] }, /at most \/32/],
  [{ blocks: [{ cidr: '192.0.2.100/24' }] }, /addresses below 192.0.2.100/],
  [{ blocks: [{ cidr: '192.0.2.0/24', stop: '192.0.2.9' }] }, /stop is not a prop/],
  [{ blocks: [RANGE, { cidr: '192.0.2.20/30' }] }, /192.0.2.10 to 192.0.2.20 of pool lan overlaps 192.0.2.20\/30/],
  [{ blocks: [RANGE], allowFirstLastIPs: true }, /no effect on ranges/],
  [{ blocks: [RANGE], ciliumVersion: '1.14' }, /1.14 has no ranges/],
  [{ blocks: [CIDR], ciliumVersion: '1.13' }, /no L2 announcements/],
  [{ blocks: [CIDR], ciliumVersion: '1.12' }, /from 1.13 on/],
])('refuses %j', (props, message) => {
  expect(() => new CiliumLoadBalancer(testApp(), 'lan', props)).toThrow(message);
});

test('pools may not overlap within a cluster, but may between clusters', () => {
  const app = testApp();
  const [one, other] = [new Cluster(app, 'one'), new Cluster(app, 'other')];
  new CiliumLoadBalancer(one, 'first', { blocks: [CIDR] });
  new CiliumLoadBalancer(other, 'first', { blocks: [CIDR] });
  expect(() => new CiliumLoadBalancer(one, 'second', { blocks: [{ start: '2001:db8::ffff' }] })).toThrow(
    /of pool first overlaps .* of pool second/,
  );
});

test("blocks overlap exactly when Node's BlockList finds an address in two of them", () => {
  const spell = { ipv4: (index) => `0.0.0.${index}`, ipv6: (index) => `::${index.toString(16)}` };
  const block = fc
    .record({ family: fc.constantFrom('ipv4', 'ipv6'), from: fc.nat(55), size: fc.nat(3), isCidr: fc.boolean() })
    .map(({ family, from, size, isCidr }) => {
      const list = new BlockList();
      const [network, prefix] = [spell[family]((from >> size) << size), (family === 'ipv4' ? 32 : 128) - size];
      const range = { start: spell[family](from), stop: spell[family](from + size) };
      if (isCidr) list.addSubnet(network, prefix, family);
      else list.addRange(range.start, range.stop, family);
      return { family, list, given: isCidr ? { cidr: `${network}/${prefix}` } : range };
    });
  const refuse = (message) => {
    throw new Error(message);
  };
  fc.assert(
    fc.property(fc.array(block, { maxLength: 8 }), (blocks) => {
      const holders = (family, index) =>
        blocks.filter((other) => other.family === family && other.list.check(spell[family](index), family)).length;
      const isShared = ['ipv4', 'ipv6'].some((family) =>
        Array.from({ length: 64 }, (_, index) => holders(family, index)).some((count) => count > 1),
      );
      expect(findOverlap(blocks.map(({ given }) => intervalOf(given, 'pool', refuse))) !== undefined).toBe(isShared);
    }),
    { seed: 1, numRuns: 200 },
  );
});
