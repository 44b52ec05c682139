import { fitsClientSideApply, trimCrd } from '../../src/model/apply-size';
import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { describeWith } from '../support/programs';

const fields = (count, make) => ({
  type: 'object',
  properties: Object.fromEntries(Array.from({ length: count }, (_, index) => [`field${index}`, make(index)])),
});
const crdOf = (plural, spec) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${plural}.example.com` },
  spec: {
    group: 'example.com',
    scope: 'Namespaced',
    names: { kind: plural.toUpperCase(), plural },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
      },
    ],
  },
});
const countOf = (crd, text) => JSON.stringify(crd).split(text).length - 1;

const wordy = crdOf(
  'wordy',
  fields(300, () => ({ type: 'string', description: `<${'word '.repeat(200)}>` })),
);
const ruled = {
  ...fields(1, () => fields(30, () => ({ type: 'string' }))),
  'x-kubernetes-validations': [{ rule: "self.field0.field0 != 'no'" }],
};
const deep = crdOf(
  'deep',
  fields(21, (index) => (index === 0 ? ruled : fields(20, () => fields(30, () => ({ type: 'string' }))))),
);

test('descriptions go first, and only as many as it takes', () => {
  const trimmed = trimCrd(wordy);
  expect([fitsClientSideApply(wordy), fitsClientSideApply(trimmed), countOf(trimmed, '"string"')]).toEqual([
    false,
    true,
    300,
  ]);
  expect(countOf(trimmed, 'description')).toBeGreaterThan(230);
  expect(countOf(wordy, 'description')).toBe(300);
});

test('then the deepest objects are opened, but none that a rule may name', () => {
  const trimmed = trimCrd(deep);
  expect(trimmed.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.field0).toEqual(ruled);
  expect(JSON.stringify(trimmed).length).toBeGreaterThan(255_000);
});

describeWith(API_SERVER_PROGRAMS, 'a real API server', () => {
  test('refuses each CRD whole and takes it trimmed', async () => {
    const server = await startApiServer();
    const apply = (crd) => server.kubectl(['apply', '-f', '-'], { input: JSON.stringify(crd) }).status;
    try {
      expect([wordy, deep].flatMap((crd) => [apply(crd), apply(trimCrd(crd))])).toEqual([1, 0, 1, 0]);
    } finally {
      await server.stop();
    }
  });
});
