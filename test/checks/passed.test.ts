import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Walk } from '../../src/checks/schema/walk';
import { programOf } from '../../src/constructs/collect';
import { readManifestFile } from '../../src/model/manifests';
import { prepare } from '../../src/synth/pipeline';
import { REPO_PROPS, chartOf, configMap, secret, testApp } from '../support/app';
import { tempFolder } from '../support/files';
import { deployment, object } from './support';

const [{ object: CRD }] = readManifestFile(join(__dirname, 'differential/widget-crd.yaml'));
const WIDGET = object('example.com/v1', 'Widget', 'knob', { spec: { size: 5 } });

let rootDir;
beforeEach(() => (rootDir = tempFolder()));
afterEach(() => jest.restoreAllMocks());

/** Checks an app in the same folder as the last. Gives the names of the objects that were walked. */
function check(objects, props = REPO_PROPS) {
  const walks = jest.spyOn(Walk.prototype, 'visitRoot').mockClear();
  const app = testApp({ rootDir, ...props });
  chartOf(app, 'shop', objects);
  prepare(programOf(app));
  return walks.mock.calls.map(([root]) => root.resource.object.metadata.name);
}

test('only what changed is checked again', () => {
  expect(check([CRD, WIDGET, configMap('a'), configMap('b')])).toEqual(expect.arrayContaining(['knob', 'a', 'b']));
  expect(check([CRD, WIDGET, configMap('a'), configMap('b', { key: 'other' })])).toEqual(['b']);
});

test('an object is checked again when its CRD changes', () => {
  check([CRD, WIDGET]);
  const stricter = structuredClone(CRD);
  stricter.spec.versions[1].schema.openAPIV3Schema.properties.spec.properties.size.maximum = 3;
  expect(() => check([stricter, WIDGET])).toThrow(/use 3 or less/);
});

test('and when the Kubernetes version changes', () => {
  const web = deployment('web', { pod: { hostnameOverride: 'web' } });
  check([web], { kubernetesVersion: '1.34' });
  expect(() => check([web], { kubernetesVersion: '1.33' })).toThrow(/before Kubernetes 1\.34/);
});

test('a finding comes back when its waiver goes', () => {
  const wrong = configMap('a', { key: 1 });
  check([wrong], { waive: [{ rule: 'schema', name: 'a' }] });
  expect(() => check([wrong])).toThrow(/must be text/);
});

test('nothing is kept of a Secret', () => {
  const objects = [secret('db', { user: 'shop' })];
  check(objects);
  expect(readdirSync(join(rootDir, '.argosmith/cache'))).toContain('checks');
  expect(check(objects)).toEqual(['db']);
});
