import { join } from 'node:path';
import { readManifestFile } from '../../../src/model/manifests';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { describeWith } from '../../support/programs';
import { compare, compareChanges } from './compare';
import { mutants } from './mutate';

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const COUNT = Number(process.env.DIFFERENTIAL_COUNT ?? 3000);
const UPSTREAM_CRDS = ['gateway-api', 'cert-manager', 'external-secrets', 'istio'];

const objectsIn = (name) => readManifestFile(join(__dirname, name)).map(({ object }) => object);

describeWith(API_SERVER_PROGRAMS, 'the checks against a real API server', () => {
  let server;
  beforeAll(async () => {
    server = await startApiServer();
    server.mustKubectl(['create', 'serviceaccount', 'default']);
  });
  afterAll(() => server?.stop());

  /** Without `isGiven`, our side has only the bundled schemas. */
  function agreesOn(objects, crdFiles, { count, isGiven }) {
    let crds;
    const compareAll = (cases) => compare(server, cases, crds, isGiven ? crds : []);
    beforeAll(() => {
      crds = crdFiles.flatMap((file) => readManifestFile(file));
      const flags = crdFiles.flatMap((file) => ['-f', file]);
      server.mustKubectl(['apply', '--server-side', ...flags]);
      server.mustKubectl(['wait', '--for=condition=Established', '--timeout=60s', 'crd', '--all']);
    });

    test('both take the objects that the mutants start from', async () => {
      const result = await compareAll(objects.map((object) => ({ object, change: object.kind })));
      expect(result).toEqual({ accepted: objects.length, refused: 0, byRules: 0, misses: [], falseAlarms: [] });
    });

    test('we catch at least 99% of what it refuses, and refuse nothing that it takes', async () => {
      const { refused, accepted, byRules, misses, falseAlarms } = await compareAll(mutants(objects, SEED, count));
      const figures = `refused ${refused}, by CEL alone ${byRules}, missed ${misses.length}; accepted ${accepted}`;
      if (process.env.DIFFERENTIAL_COUNT)
        console.log([...misses, `${figures}, false alarms ${falseAlarms.length}`].join('\n'));
      expect(falseAlarms.slice(0, 20)).toEqual([]);
      expect(Math.min(refused, accepted)).toBeGreaterThan(count / 5);
      expect(misses.length / refused).toBeLessThanOrEqual(0.01);
    }, 900_000);
  }

  describe('built-in kinds, and a CRD with every keyword', () =>
    agreesOn(objectsIn('valid.yaml'), [join(__dirname, 'widget-crd.yaml')], { count: COUNT, isGiven: true }));

  describe('a CRD with CEL rules', () => {
    const crdFile = join(__dirname, 'gadget-crd.yaml');
    const [gadget] = objectsIn('gadget.yaml');
    agreesOn([gadget], [crdFile], { count: 800, isGiven: true });

    test('both refuse the same changes to a live object', async () => {
      const crds = readManifestFile(crdFile);
      const verdicts = await compareChanges(server, gadget, mutants([gadget], SEED, 800), crds);
      expect(verdicts.filter(({ byServer, byUs }) => byServer !== byUs)).toEqual([]);
      expect(verdicts.filter(({ byServer }) => byServer).length).toBeGreaterThan(10);
      expect(verdicts.filter(({ byServer }) => !byServer).length).toBeGreaterThan(10);
    });
  });

  describeWith(['ARGOSMITH_CRDS'], 'Gateway API, cert-manager, External Secrets and Istio', () => {
    const crdFiles = UPSTREAM_CRDS.map((name) => join(process.env.ARGOSMITH_CRDS ?? '', `${name}.yaml`));
    agreesOn(objectsIn('operators.yaml'), crdFiles, { count: COUNT, isGiven: false });
  });
});
