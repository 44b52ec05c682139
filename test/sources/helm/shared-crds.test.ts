import { HelmRelease, Manifests } from 'argosmith';
import { REPO_PROPS, synth, testApp } from '../../support/app';
import { describeWith } from '../../support/programs';
import { chartFiles, crd, errorsOf } from './support';

describeWith(['helm'], 'a CRD from several sources', () => {
  const appWith = (manifest) => {
    const app = testApp(REPO_PROPS, { ...chartFiles({ 'crds/a.yaml': crd('Widget', 100) }), 'crd.yaml': manifest });
    for (const id of ['one', 'two']) new HelmRelease(app, id, { chart: { path: 'chart' } });
    return app;
  };
  const filesOf = (app) => Object.keys(synth(app).tree).filter((path) => path.includes('widgets'));

  test('is written once, whatever the order of its keys', () => {
    const app = appWith(crd('Widget', 100).replace('  group: example.com\n', '') + '  group: example.com\n');
    new Manifests(app, 'three', { path: 'crd.yaml' });
    expect(filesOf(app)).toEqual([expect.stringMatching(/^workloads\/one\//)]);
  });

  test('goes with the bootstrap if that has it too', () => {
    const app = appWith(crd('Widget', 100));
    new Manifests(app, 'three', { path: 'crd.yaml', bootstrap: true });
    expect(filesOf(app)).toEqual([expect.stringMatching(/^10-/)]);
  });

  test('is refused with the differences, until one is removed', () => {
    const app = appWith(crd('Widget', 101).replace('Namespaced', 'Cluster'));
    const third = new Manifests(app, 'three', { path: 'crd.yaml' });
    expect(errorsOf(() => synth(app))).toEqual([
      expect.stringMatching(
        /^differs from the one of one.*spec.scope is "Cluster" here and "Namespaced" there; .*field100 is {.* here and missing there; .*remove\(/,
      ),
    ]);
    third.remove({ kind: 'CustomResourceDefinition', name: 'widgets.example.com' });
    expect(filesOf(app)).toHaveLength(1);
  });
});
