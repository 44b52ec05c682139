// Why no Application gets the annotation manifest-generate-paths. When the last test fails, that can be weighed again.
import { configMap } from '../support/app';
import { chartSource } from '../support/objects';
import { describeWith } from '../support/programs';
import { WORLD_PROGRAMS, startWorld } from './support/world';

const COUNT = Number(process.env.APPLICATIONS ?? 4);
const ANNOTATE = `app.patch({ kind: 'Application' }, ({ metadata }) => {
  if (metadata.name !== 'root') (metadata.annotations ??= {})['argocd.argoproj.io/manifest-generate-paths'] = '.';
});`;

describeWith(WORLD_PROGRAMS, `manifest-generate-paths on ${COUNT} Applications`, () => {
  let world;
  const charts = Array.from({ length: COUNT }, (_item, index) => [configMap(`settings-${index}`)]);
  const names = charts.map((_objects, index) => `chart-${index}`);
  const generated = () => new Set(world.podLogs().match(/.*msg="manifest cache miss.*/g));

  /** Gives the number of charts whose manifests the repo server generated. */
  async function push(more) {
    const before = generated();
    const sources = charts.map((objects, index) => chartSource(names[index], objects));
    world.push([`new ArgoCd(app, 'argocd', { ${world.access} });`, ...sources, more].join('\n'));
    await world.synced(['root', ...names]);
    return new Set([...generated()].flatMap((line) => (before.has(line) ? [] : (line.match(/chart-\d+/) ?? [])))).size;
  }

  beforeAll(async () => {
    world = await startWorld();
    world.push(`new ArgoCd(app, 'argocd', { ${world.access} });`);
    world.apply();
    await push('');
  });
  afterAll(() => world?.stop());

  test('without it, an edit to one chart has every chart generated again', async () => {
    charts[0] = [configMap('settings-0', { key: 'second' })];
    expect(await push('')).toBe(COUNT);
  });

  test('with it, only that one', async () => {
    await push(ANNOTATE);
    charts[0] = [configMap('settings-0', { key: 'third' }), configMap('old')];
    expect(await push(ANNOTATE)).toBe(1);
  });

  test('but a removal is missed when git takes a new file of another chart for its renamed self', async () => {
    charts[0].pop();
    charts[1].push(configMap('new'));
    await push(ANNOTATE);
    expect(world.server.get('configmap', 'old', 'new', '-n', 'demo').items).toHaveLength(2);
  });
});
