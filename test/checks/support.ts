import { ArgosmithError } from '../../src/base/errors/finding';
import { toYaml } from '../../src/base/yaml/write';
import { lintFiles } from '../../src/checks/lint';
import { programOf } from '../../src/constructs/collect';
import { parseManifests } from '../../src/model/manifests';
import { render } from '../../src/synth/pipeline';
import { REPO_PROPS, chartOf, testApp } from '../support/app';

/** The findings of `lint` for YAML text or a list of objects. */
export function lint(input, options = {}) {
  const text = typeof input === 'string' ? input : input.map((object) => toYaml(object)).join('---\n');
  return lintFiles(
    { files: [{ file: 'input.yaml', text, resources: parseManifests(text, 'input.yaml') }], findings: [], builds: [] },
    options,
  );
}

/** The findings of an app, whether or not they would stop its synth. */
export function findingsOf(app) {
  try {
    return render(programOf(app)).findings;
  } catch (error) {
    if (error instanceof ArgosmithError) return error.findings;
    throw error;
  }
}

/** The findings of an app that has these objects in the namespace shop. */
export function inApp(objects, props = {}) {
  const app = testApp({ ...REPO_PROPS, ...props });
  chartOf(app, 'shop', objects);
  return findingsOf(app);
}

/** Each finding as `severity rule: message; fix`. */
export const lines = (findings) =>
  findings.map(({ severity, rule, message, fix }) => `${severity} ${rule}: ${message}; ${fix}`);

/** Expects exactly one finding for each pattern, in order. */
export function expectFindings(findings, ...patterns) {
  expect(lines(findings)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
}

export const object = (apiVersion, kind, name, fields = {}) => ({
  apiVersion,
  kind,
  ...fields,
  metadata: { name, ...fields.metadata },
});

export function deployment(name, { container = {}, pod = {}, spec = {} } = {}) {
  const template = {
    metadata: { labels: { app: name } },
    spec: { containers: [{ name: 'main', image: 'example.com/web:1', ...container }], ...pod },
  };
  return object('apps/v1', 'Deployment', name, {
    spec: { selector: { matchLabels: { app: name } }, template, ...spec },
  });
}

export const service = (name, spec = {}) =>
  object('v1', 'Service', name, { spec: { ports: [{ name: 'http', port: 80 }], ...spec } });

export function ingress(backend, { port = { number: 80 }, annotations, tls } = {}) {
  const rules = [
    {
      host: 'shop.example.com',
      http: { paths: [{ path: '/', pathType: 'Prefix', backend: { service: { name: backend, port } } }] },
    },
  ];
  return object('networking.k8s.io/v1', 'Ingress', 'shop', { metadata: { annotations }, spec: { rules, tls } });
}

export function autoscaler(target, spec = {}) {
  return object('autoscaling/v2', 'HorizontalPodAutoscaler', target, {
    spec: { scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name: target }, maxReplicas: 3, ...spec },
  });
}

export function application(name, spec = {}) {
  const defaults = {
    project: 'default',
    source: { repoURL: 'https://git.example.com/me/apps.git', path: name },
    destination: { server: 'https://kubernetes.default.svc', namespace: name },
  };
  return object('argoproj.io/v1alpha1', 'Application', name, {
    metadata: { namespace: 'argocd' },
    spec: { ...defaults, ...spec },
  });
}

export function project(name, spec = {}) {
  return object('argoproj.io/v1alpha1', 'AppProject', name, {
    metadata: { namespace: 'argocd' },
    spec: { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }], ...spec },
  });
}
