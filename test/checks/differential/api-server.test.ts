import { join } from 'node:path';
import { readManifestFile } from '../../../src/model/manifests';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { describeWith } from '../../support/programs';
import { compare } from './compare';
import { mutants } from './mutate';

const SEED = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const COUNT = Number(process.env.DIFFERENTIAL_COUNT ?? 3000);
const CRD_FILE = join(__dirname, 'widget-crd.yaml');

describeWith(API_SERVER_PROGRAMS, 'the schema and API rules against a real API server', () => {
  const objects = readManifestFile(join(__dirname, 'valid.yaml')).map(({ object }) => object);
  const crds = readManifestFile(CRD_FILE);
  let server;

  beforeAll(async () => {
    server = await startApiServer();
    server.mustKubectl(['create', 'serviceaccount', 'default']);
    server.mustKubectl(['create', '-f', CRD_FILE]);
    server.mustKubectl(['wait', '--for=condition=Established', '--timeout=60s', '-f', CRD_FILE]);
  });
  afterAll(() => server?.stop());

  test('both take the objects that the mutants start from', async () => {
    expect(new Set(objects.map(({ kind }) => kind)).size).toBeGreaterThanOrEqual(15);
    const result = await compare(
      server,
      objects.map((object) => ({ object, change: object.kind })),
      crds,
    );
    expect(result).toEqual({ accepted: objects.length, refused: 0, misses: [], falseAlarms: [] });
  });

  test('we catch at least 95% of what it refuses, and refuse nothing that it takes', async () => {
    const { refused, accepted, misses, falseAlarms } = await compare(server, mutants(objects, SEED, COUNT), crds);
    if (process.env.DIFFERENTIAL_COUNT)
      console.log(
        [
          ...misses,
          `refused ${refused}, missed ${misses.length}; accepted ${accepted}, false alarms ${falseAlarms.length}`,
        ].join('\n'),
      );
    expect(falseAlarms).toEqual([]);
    expect(Math.min(refused, accepted)).toBeGreaterThan(COUNT / 5);
    expect(misses.length / refused).toBeLessThanOrEqual(0.05);
  }, 900_000);
});
