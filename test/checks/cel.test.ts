import { join } from 'node:path';
import { transitionChecker } from '../../src/checks/cel/transition';
import { readManifestFile } from '../../src/model/manifests';
import { expectFindings, inApp, lint, object } from './support';

const CRD_FILE = join(__dirname, 'differential/gadget-crd.yaml');
const [{ object: CRD }] = readManifestFile(CRD_FILE);
const gadget = (spec) => object('example.com/v1', 'Gadget', 'lamp', { spec: { mode: 'Local', ...spec } });

/** The findings for a Gadget whose `spec` has just this rule. */
function underRule(rule, spec) {
  const crd = structuredClone(CRD);
  crd.spec.versions[0].schema.openAPIV3Schema.properties.spec['x-kubernetes-validations'] = [{ rule }];
  return lint([crd, gadget(spec)]);
}

describe('the CEL rules of a CRD', () => {
  test('run for one in the app, in `crds` and for lint, in its own words and at the field that it blames', () => {
    const finding =
      /^error cel: spec\.least breaks a rule of its CRD: least must not pass most; .*self\.least <= self\.most$/;
    expectFindings(inApp([CRD, gadget({ least: 2, most: 1 })]), finding);
    expectFindings(inApp([gadget({ least: 2, most: 1 })], { crds: [CRD_FILE] }), finding);
    expectFindings(lint([gadget({ least: 2, most: 1 })], { crds: [CRD_FILE] }), finding);
  });

  test('run for the bundled schemas', () => {
    const route = (backend) =>
      object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'shop', { spec: { rules: [{ backendRefs: [backend] }] } });
    const findingsOf = (backend) => lint([route(backend)], { existing: [{ kind: 'Service' }] });
    expectFindings(findingsOf({ name: 'api' }), /^error cel: spec\.rules\[0\]\.backendRefs\[0\] .*has\(self\.port\)/);
    expectFindings(findingsOf({ name: 'api', port: 80 }));
  });

  test('see the defaults', () => {
    expectFindings(lint([CRD, gadget({ least: 3 })]));
    expectFindings(lint([CRD, gadget({ least: 4 })]), /least must not pass most/);
    expectFindings(lint([CRD, gadget({ mode: null })]), /the mode Remote needs a url/);
    const ports = [
      { name: 'a', port: 1 },
      { port: 1, protocol: 'TCP' },
    ];
    expectFindings(lint([CRD, gadget({ ports })]), /^error schema: spec\.ports\[1\] has the same port and protocol/);
  });

  test('wait until the object fits its schema', () =>
    expectFindings(lint([CRD, gadget({ least: '9' })]), /^error schema: spec\.least must be a whole number/));

  test('refuse an object that lacks a field which a rule reads', () =>
    expectFindings(underRule("self.class != ''", {}), /^error cel: .*No such key: class/));

  test.each([
    ['semver(self.class).major() > 1', /semver/],
    ['self.zones.all(index, zone, index > 5)', /Unknown variable/],
    ['self.class ==', /./],
    ["isURL('https://[::1]/' + self.class)", /a URL of this form/],
  ])('skip %s with a note', (rule, cause) => {
    const findings = underRule(rule, { class: '1.0.0', zones: ['a'] });
    expectFindings(findings, /^note cel: spec is not checked against a rule/);
    expect(findings[0].message).toMatch(cause);
  });

  test('leave the names of functions alone inside text', () => {
    expectFindings(
      underRule("self.class == 'has(a.b).matches(' && self.class.matches('^has')", { class: 'has(a.b).matches(' }),
    );
  });

  test('can be waived', () =>
    expectFindings(inApp([CRD, gadget({ least: 9 })], { waive: [{ rule: 'cel', kind: 'Gadget' }] })));

  test('load the evaluator only for an object that has a rule', () => {
    const loads = (...objects) => {
      const load = jest.fn(() => jest.requireActual('../../src/checks/cel/engine'));
      jest.resetModules().doMock('../../src/checks/cel/engine', load);
      lint(objects);
      jest.dontMock('../../src/checks/cel/engine');
      return load.mock.calls.length > 0;
    };
    expect([loads(CRD), loads(CRD, gadget({}))]).toEqual([false, true]);
  });
});

describe('the rules that compare with oldSelf', () => {
  const brokenBy = transitionChecker([CRD]);
  const ports = [
    { name: 'a', port: 1 },
    { name: 'b', port: 2 },
  ];

  test.each([
    [{ class: 'a' }, { class: 'b' }, [{ path: ['spec', 'class'], message: 'class is immutable' }]],
    [{ class: 'a' }, {}, [{ path: ['spec'], message: 'class cannot be added or removed' }]],
    [{ storage: '1Gi' }, { storage: '1G' }, [{ path: ['spec', 'storage'], message: 'storage cannot shrink' }]],
    [{ storage: '1G' }, { storage: '1Gi' }, []],
    [{}, { storage: '1Gi' }, []],
    [{ zones: ['a', 'b'], ports }, { zones: ['b', 'a'], ports: ports.toReversed() }, []],
    [
      { ports },
      { ports: [{ name: 'c', port: 2, protocol: 'TCP' }] },
      [{ path: ['spec', 'ports', 0, 'name'], message: 'its CRD requires that self == oldSelf' }],
    ],
  ])('from %j to %j', (before, after, broken) => expect(brokenBy(gadget(before), gadget(after))).toEqual(broken));

  test('come from the bundled schemas too', () => {
    const withController = (controllerName) =>
      object('gateway.networking.k8s.io/v1', 'GatewayClass', 'edge', { spec: { controllerName } });
    expect(brokenBy(withController('example.com/a'), withController('example.com/b'))).toMatchObject([
      { path: ['spec', 'controllerName'] },
    ]);
  });
});
