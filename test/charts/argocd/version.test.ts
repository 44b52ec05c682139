import { ArgoCd, ArgoWorkflows, Application } from 'argosmith';
import { expectFindings, findingsOf, lint, deployment } from '../../checks/support';
import { REPO_PROPS, testApp } from '../../support/app';
import { describeWith, upstreamChart } from '../../support/programs';
import { install } from './support';

const imagesOf = ({ objects }) => [...new Set(JSON.stringify(objects).match(/quay\.io\/argoproj\/argocd:[^"]+/g))];
const schemasOf = ({ objects }) =>
  objects
    .filter(({ kind }) => kind === 'CustomResourceDefinition')
    .map(({ spec }) =>
      JSON.stringify(spec.versions[0].schema, (key, value) =>
        typeof value === 'string' && key === 'description' ? undefined : value,
      ),
    );
const serverOf = ({ find }) => JSON.stringify(find('Deployment', 'argocd-server'));

describe('the built-in install', () => {
  test('is a patched 3.5, with the settings and mutual TLS that 3.5 added', () => {
    const result = install({ params: { 'server.glob.cache.size': 100 } });
    expect([imagesOf(result), result.warnings]).toEqual([['quay.io/argoproj/argocd:v3.5.13'], []]);
    expect(serverOf(result)).toMatch(/ARGOCD_SERVER_GLOB_CACHE_SIZE.*argocd-repo-server-mtls/);
  });

  test('takes 3.4, without those', () => {
    const result = install({ version: '3.4.19' });
    expect([imagesOf(result), result.warnings]).toEqual([['quay.io/argoproj/argocd:v3.4.19'], []]);
    expect(serverOf(result)).not.toMatch(/GLOB_CACHE_SIZE|mtls/);
  });

  test('refuses a field that its version would ignore', () => {
    const findingsAt = (version) => {
      const app = testApp(REPO_PROPS);
      new ArgoCd(app, 'argocd', { version });
      const source = {
        repoURL: 'https://git.example.com/me/shop.git',
        path: 'shop',
        targetRevision: '1.*',
        tagPrefix: 'shop/',
      };
      new Application(app, 'shop', { namespace: 'shop', source });
      return findingsOf(app);
    };
    expectFindings(findingsAt('v3.5.13'));
    expectFindings(findingsAt('v3.4.19'), /^error .*tagPrefix/);
  });

  test.each([
    [{ version: 'v3.6.7' }, /built-in install is for 3.4 and 3.5; use 'v3.5.13', or add `chart`/],
    [{ version: 'v3.3.14' }, /built-in install is for 3.4 and 3.5/],
    [{ version: '3.5' }, /use a whole version/],
    [{ version: 'v3.5.13', values: { global: { image: { tag: 'v3.5.1' } } } }, /contradicts version/],
  ])('refuses %j', (props, message) => {
    expect(() => install(props)).toThrow(message);
  });

  test('warns once of a release with known flaws', () => {
    expect(install({ version: 'v3.4.4' }).warnings).toEqual([
      expect.stringMatching(/is Argo CD v3.4.4, which has known flaws; set version: 'v3.4.19' on ArgoCd$/),
    ]);
  });
});

test.each([
  ['quay.io/argoproj/argocd:v3.5.9', [/^warning unpatched-version: .*use the image tag v3.5.13$/]],
  ['example.com:5000/mirror/argocd:v3.6.6@sha256:0a', [/use the image tag v3.6.7$/]],
  ['quay.io/argoproj/argocd:v2.11.3', [/2.11 gets no more security patches/]],
  ['quay.io/argoproj/workflow-controller:v4.0.6', [/Argo Workflows v4.0.6, which has known flaws/]],
  ['quay.io/argoproj/argocd:v3.5.100', []],
  ['quay.io/argoproj/argocd:v3.7.0', []],
  ['quay.io/argoproj/argocd:latest', []],
])('the image %s', (image, patterns) => {
  expectFindings(lint([deployment('server', { container: { image } })]), ...patterns);
});

test('Argo Workflows is patched unless its version says otherwise', () => {
  const rendered = (props) => {
    const app = testApp(REPO_PROPS);
    new ArgoCd(app, 'argocd');
    new ArgoWorkflows(app, 'workflows', props);
    return app;
  };
  expect(JSON.stringify(rendered({}).render().objects)).toContain('"images":{"tag":"v4.0.18"}');
  expectFindings(findingsOf(rendered({ version: 'v4.0.6' })), /^warning .*set version: 'v4.0.18' on ArgoWorkflows/);
});

describeWith(['helm', 'ARGOSMITH_CHARTS'], 'chart 10.1.1', () => {
  const chart = { path: upstreamChart('argo-cd-10.1.1') };

  test('has a flawed version of its own, and the CRDs that the built-in install has for 3.4', () => {
    const result = install({ chart });
    expect(result.warnings).toEqual([expect.stringContaining("set version: 'v3.4.19' on ArgoCd")]);
    expect(schemasOf(result).map(JSON.parse)).toEqual(schemasOf(install({ version: 'v3.4.19' })).map(JSON.parse));
  });

  test('is too old for 3.6', () => {
    expect(install({ chart, version: 'v3.6.7' }).warnings).toEqual([expect.stringContaining('a chart for 3.4')]);
  });

  test("runs 3.5 with 3.5's CRDs", () => {
    const result = install({ chart, version: 'v3.5.13' });
    expect([imagesOf(result), result.warnings]).toEqual([['quay.io/argoproj/argocd:v3.5.13'], []]);
    expect(schemasOf(result)).toEqual(schemasOf(install({})));
  });
});
