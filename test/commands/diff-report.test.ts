import fc from 'fast-check';
import { formatChanges } from '../../src/commands/diff/format';
import { diffObjects } from '../../src/commands/diff/objects';
import { entriesOf } from '../../src/commands/diff/report/entries';
import { toMarkdown } from '../../src/commands/diff/report/markdown';
import { detailsOf, headlineOf, reportOf } from '../../src/commands/diff/report/model';
import { withSuccessors } from '../../src/commands/diff/successors';
import { configMap } from '../support/app';
import { deployment, job, widget, widgetCrd } from '../support/objects';

const reportOn = (changes) => reportOf([{ total: { title: 'test', summary: '' }, entries: entriesOf(changes) }]);
const edited = (object, change) => {
  const copy = JSON.parse(JSON.stringify(object));
  change(copy);
  return copy;
};
/** The lines of one topic. */
function told(topic, before, after) {
  const report = reportOn(diffObjects([before].flat(), [after].flat()));
  return report.entries
    .filter((entry) => entry.topic === topic)
    .flatMap((entry) => [headlineOf(entry, report), ...detailsOf(entry)]);
}
const toldOfEdit = (topic, object, change) => told(topic, object, edited(object, change));
const podOf = ({ spec }) => spec.template.spec;
const objectOf = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: 'a' }, ...rest });

describe('images', () => {
  test('are one line each, with the objects that use them', () => {
    const all = (image) => ['a', 'b'].map((name) => deployment(name, { image }));
    expect(told('image', all('localhost:5000/app:1.2.0'), all('localhost:5000/app:2.0.0'))).toEqual([
      '~ localhost:5000/app: 1.2.0 -> 2.0.0  MAJOR  in Deployment a, Deployment b',
    ]);
    expect(told('image', all('redis:7.4')[0], all('example.com/redis:7.2')[0])).toEqual([
      '~ redis: 7.4 -> example.com/redis:7.2  DOWNGRADE  in Deployment a',
    ]);
  });

  test('count in arguments that moved, and URLs are none', () => {
    const withArgs = (...args) => edited(deployment('a'), (copy) => (podOf(copy).containers[0].args = args));
    const before = withArgs('--agent=example.com/agent:v1', '--url=http://example.com/a:1');
    const after = withArgs('--new', '--agent=example.com/agent:v2', '--url=http://example.com/a:2');
    expect(told('image', before, after)).toEqual(['~ example.com/agent: v1 -> v2  in Deployment a']);
  });

  test('of a new object are listed', () => {
    expect(told('image', [], deployment('a'))).toEqual(['+ example.com/app: 1  in Deployment a']);
  });
});

describe('a restart', () => {
  test.each([
    [(copy) => (copy.spec.replicas = 3), undefined],
    [(copy) => (copy.metadata.labels = { a: 'b' }), undefined],
    [(copy) => (copy.spec.template.metadata.labels.version = '2'), 'only for labels'],
    [(copy) => Object.assign(podOf(copy).containers[0], { args: ['-v'], image: 'other' }), 'for image, args'],
    [(copy) => podOf(copy).containers.push({ name: 'side', image: 'side' }), 'for containers[side]'],
    [
      ({ spec }) => (Object.assign(spec, { strategy: { type: 'Recreate' } }).template.spec.containers[0].tty = true),
      'for tty; all pods stop first (Recreate)',
    ],
  ])('case %#', (change, why) => {
    expect(toldOfEdit('restart', deployment('a'), change)).toEqual(why ? [`~ Deployment a  ${why}`] : []);
  });

  test("follows from a checksum, and from a custom resource's image", () => {
    const summed = (sum) =>
      edited(deployment('a'), ({ spec }) => (spec.template.metadata.annotations = { 'checksum/config': sum }));
    expect(
      told('restart', [summed('1'), widget('b', { image: 'db:1' })], [summed('2'), widget('b', { image: 'db:2' })]),
    ).toEqual(['~ Deployment a  for configuration (by its checksum)', '~ Widget b  for image, through its operator']);
  });
});

test('with Force=true, what cannot change in place is made anew', () => {
  const annotations = { 'argocd.argoproj.io/sync-options': 'Force=true' };
  const [task, web] = [job('a', annotations), { ...deployment('a'), metadata: { name: 'a', annotations } }];
  const change = ({ spec }) => (spec.selector = { matchLabels: { a: 'b' } });
  expect(toldOfEdit('immutable', task, change)).toEqual([]);
  expect(toldOfEdit('restart', task, change)).toEqual(['~ Job a  is made anew, and runs again']);
  expect(toldOfEdit('deleted', web, change)).toEqual(['~ Deployment a  and made anew (Force=true)']);
});

describe('new privileges', () => {
  const role = (...rules) => objectOf('rbac.authorization.k8s.io/v1', 'ClusterRole', { rules });
  const rule = (verbs, resources, more = {}) => ({ apiGroups: [''], verbs, resources, ...more });

  test.each([
    [[rule(['get', 'list'], ['pods'])], [rule(['list'], ['pods']), rule(['get'], ['pods'])], []],
    [[rule(['*'], ['*'])], [rule(['delete'], ['secrets'])], []],
    [
      [rule(['get'], ['pods'])],
      [rule(['get', 'list'], ['pods', 'secrets'])],
      ['+ list on pods', '+ get, list on secrets'],
    ],
    [[rule(['get'], ['pods'])], [rule(['*'], ['pods'])], ['+ * on pods']],
    [[rule(['get'], ['secrets'], { resourceNames: ['a'] })], [rule(['get'], ['secrets'])], ['+ get on secrets']],
    [[rule(['get'], ['secrets'])], [rule(['get'], ['secrets'], { resourceNames: ['a'] })], []],
    [[], [{ verbs: ['get'], nonResourceURLs: ['/metrics'] }], ['+ get on /metrics']],
  ])('of a role, case %#', (before, after, lines) => {
    expect(told('privilege', role(...before), role(...after)).slice(1)).toEqual(lines);
  });

  test('of a binding, a pod and a webhook', () => {
    const binding = objectOf('rbac.authorization.k8s.io/v1', 'ClusterRoleBinding', {
      roleRef: { kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ kind: 'ServiceAccount', namespace: 'ci', name: 'runner' }],
    });
    expect(told('privilege', [], binding)[1]).toBe('+ ServiceAccount ci/runner gets ClusterRole cluster-admin');
    expect(told('privilege', binding, [])).toEqual([]);

    const widen = (copy) => {
      Object.assign(podOf(copy), { hostPID: true, volumes: [{ name: 'root', hostPath: { path: '/' } }] });
      podOf(copy).containers[0].securityContext = { privileged: true, capabilities: { add: ['SYS_ADMIN'] } };
    };
    expect(toldOfEdit('privilege', deployment('a'), widen).slice(1)).toEqual([
      '+ hostPID',
      '+ hostPath /',
      '+ container a: privileged',
      '+ container a: capability SYS_ADMIN',
    ]);

    const hooks = objectOf('admissionregistration.k8s.io/v1', 'MutatingWebhookConfiguration', {
      webhooks: [
        {
          name: 'w',
          failurePolicy: 'Ignore',
          rules: [{ apiGroups: [''], operations: ['CREATE'], resources: ['pods'] }],
        },
      ],
    });
    const harden = ({ webhooks: [hook] }) => [delete hook.failurePolicy, hook.rules[0].resources.push('secrets')];
    expect(toldOfEdit('privilege', hooks, harden).slice(1)).toEqual([
      '+ w sees CREATE on secrets',
      '+ w refuses requests while it is down',
    ]);
  });
});

test('new exposure is a port, host or path that was not open before', () => {
  const service = (spec) => objectOf('v1', 'Service', { spec: { ports: [{ port: 80 }], ...spec } });
  const balanced = service({ type: 'LoadBalancer', loadBalancerSourceRanges: ['192.0.2.0/24'] });
  expect(told('exposure', [], service({}))).toEqual([]);
  expect(told('exposure', service({}), balanced)[1]).toBe('+ LoadBalancer port 80 from 192.0.2.0/24');
  expect(told('exposure', balanced, service({ type: 'LoadBalancer' }))[1]).toBe('+ LoadBalancer port 80');

  const ingress = (...paths) =>
    objectOf('networking.k8s.io/v1', 'Ingress', {
      spec: { rules: [{ host: 'example.com', http: { paths: paths.map((path) => ({ path })) } }] },
    });
  expect(told('exposure', ingress('/app'), ingress('/admin', '/app')).slice(1)).toEqual(['+ example.com/admin']);
  const route = objectOf('gateway.networking.k8s.io/v1', 'HTTPRoute', {
    spec: { parentRefs: [{ name: 'public' }], hostnames: ['example.com'] },
  });
  expect(told('exposure', [], route)[1]).toBe('+ example.com through public');
  expect(told('exposure', objectOf('networking.k8s.io/v1', 'NetworkPolicy', {}), [])[1]).toBe(
    '+ its limits on traffic end',
  );
});

test('of a CRD, what it no longer takes stands apart, and descriptions are counted', () => {
  const crd = (versions, spec) =>
    edited(widgetCrd(), (copy) => {
      const schema = { openAPIV3Schema: { properties: { spec } } };
      copy.spec.versions = versions.map((name) => ({ name, served: true, storage: name === 'v1', schema }));
    });
  const list = (properties) => ({ type: 'array', items: { properties } });
  const before = crd(['v1', 'v1beta1'], {
    description: 'Old.',
    properties: { mode: { enum: ['a', 'b'] }, parts: list({ description: {}, name: {} }) },
  });
  const after = crd(['v1'], {
    description: 'New.',
    required: ['mode'],
    properties: { mode: { enum: ['a', 'c'] }, parts: list({ name: {} }), size: { type: 'integer' } },
  });
  expect(told('crd-loss', before, after).slice(1)).toEqual([
    '- version v1beta1 is no longer served',
    '- version v1beta1 is removed, which the cluster refuses if it has ever stored it',
    '- v1 spec.mode no longer takes b',
    '- v1 spec.parts[].description',
    '~ v1 spec.mode is now required',
  ]);
  expect(told('crd', before, after)).toEqual(expect.arrayContaining(['+ v1 spec.size', '~ 1 description']));
});

test('a chart that Argo CD renders is named with its versions, and is no routine change', () => {
  const application = (targetRevision) =>
    objectOf('argoproj.io/v1alpha1', 'Application', { spec: { source: { chart: 'web', targetRevision } } });
  const [before, after] = [application('1.0.0'), application('1.1.0')];
  expect(told('version', before, after)).toEqual(['~ web: 1.0.0 -> 1.1.0']);
  expect(toMarkdown(reportOn(diffObjects([before], [after])))).toMatch(/^### Look before[^]*objects are not shown/);
});

test("an edit to a generator's ConfigMap is an edit, and no deletion", () => {
  const before = [configMap('app-h29d89cmmt', { a: '1' }), configMap('app-production')];
  const after = [configMap('app-5tk2c7b6f9', { a: '2' }), configMap('app-playground')];
  expect(formatChanges(withSuccessors(diffObjects(before, after)), {}).split('\n')).toEqual([
    '~ ConfigMap app-5tk2c7b6f9',
    '    ~ data.a: "1" -> "2"',
    '    ~ metadata.name: app-h29d89cmmt -> app-5tk2c7b6f9',
    '+ ConfigMap app-playground',
    '- ConfigMap app-production',
    '',
  ]);
});

test('a label that changes everywhere is one line with a count', () => {
  const all = (version) =>
    ['a', 'b', 'c'].map((name) => ({ ...configMap(name), metadata: { name, labels: { 'helm.sh/chart': version } } }));
  expect(told('repeated', all('web-1'), all('web-2'))).toEqual(['~ label helm.sh/chart: web-1 -> web-2  (3 objects)']);
  expect(told('object', all('web-1'), all('web-2'))).toEqual([]);
});

describe('Markdown', () => {
  /** The lines outside code blocks, by CommonMark's rule for fences. */
  function proseOf(markdown) {
    let fence = '';
    return markdown.split(/\r\n?|\n/).filter((line) => {
      const [, ticks = '', rest] = /^ {0,3}(`{3,})(.*)$/.exec(line) ?? [];
      if (!fence) return !(fence = ticks);
      if (ticks.length >= fence.length && !rest.trim()) fence = '';
      return false;
    });
  }

  test('no text from an object or a title stands outside a code block', () => {
    const pieces = [
      '@team',
      '<img src=x>',
      '</details>',
      '```',
      '`'.repeat(12),
      '\n',
      '\r',
      '# ',
      '[a](b)',
      '/merge',
      ' ',
    ];
    const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 8 }).map((parts) => parts.join(''));
    const markdownOf = (name, value) => {
      const objects = (suffix) => [
        configMap(name, { [name]: value + suffix }),
        deployment(name, { image: `a:${suffix}` }),
      ];
      const entries = entriesOf(diffObjects(objects('1'), objects('2')));
      return toMarkdown(reportOf([{ cluster: name, total: { title: value, summary: '' }, entries }]));
    };
    const plain = proseOf(markdownOf('a', 'b'));
    fc.assert(
      fc.property(text, text, (name, value) => void expect(proseOf(markdownOf(name, value))).toEqual(plain)),
      { seed: 4, numRuns: 300 },
    );
  });

  test('fits into a comment, and the least important goes', () => {
    const many = Array.from({ length: 9000 }, (_, index) => configMap(`mäp-${index}`));
    const changes = diffObjects(
      [configMap('zz'), deployment('zz')],
      [...many, deployment('zz', { image: 'example.com/app:2' })],
    );
    const output = toMarkdown(
      reportOn(changes.map((change) => ({ ...change, pruned: change.type === 'removed' || undefined }))),
    );
    expect(Buffer.byteLength(output)).toBeLessThan(65_536);
    expect(output.slice(0, 700)).toMatch(
      /^### Look before you merge[^]*- ConfigMap zz {2}PRUNED[^]*1 -> 2[^]*Deployment zz {2}for image/,
    );
    expect(output).toMatch(/No room for \d+ more/);
  });
});
