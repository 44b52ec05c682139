import { join } from 'node:path';
import fc from 'fast-check';
import { tempFolder } from '../support/files';
import { describeWith, run } from '../support/programs';
import { expectFindings, lint, object } from './support';

const configMap = (name, data) =>
  object('v1', 'ConfigMap', name, { metadata: { labels: { 'app.kubernetes.io/part-of': 'argocd' } }, data });
const rbac = (data) => lint([configMap('argocd-rbac-cm', data)]);

/** Each with a request of `ops` that its author meant to allow. */
const IDLE = [
  ['g, ops, role:admn', /did you mean role:admin\?/],
  ['g, ops , role:admin', /a space is part of a name/],
  ['p, ops, application, get, */*, allow', /did you mean applications\?/],
  ['p, ops, applications, read, */*, allow', /applications have no action read/],
  ['p, ops, applications, get, shop, allow', /such as shop\/\* or/],
  ['p, ops, applications, get, */*, Allow', /end it with allow or deny/],
];
const WORKING = [
  'g, ops, admin',
  '# a comment\n\n  g,ops,role:readonly  ',
  'g, ops, role:dev\np, role:dev, applications, *, shop/*, allow',
  'p, "ops", applications, get, "shop/{web,api}", allow\np, ops, applications, action/apps/Deployment/restart, */*, allow',
  'p, ops, *, get, *, allow\np, role:noc, logs, get, */*, allow',
];

test.each(IDLE)('%j is an error', (policy, message) => {
  expectFindings(rbac({ 'policy.team.csv': policy }), message);
});

test.each(WORKING)('%j passes', (policy) => {
  expectFindings(rbac({ 'policy.csv': policy, 'policy.default': 'role:none', scopes: '[groups, email]' }));
});

test('the other keys are checked too', () => {
  expectFindings(
    rbac({ 'policy.csv': 'g, ops, role:builder', 'policy.matchMode': 'regexp', scopes: 'groups' }),
    /^warning argocd-rbac: .*nothing defines role:builder/,
    /^error .*use glob or regex/,
    /^error .*does not hold a list/,
  );
});

describeWith(['ARGOSMITH_ARGOCD'], 'the real `argocd admin settings`', () => {
  const home = tempFolder();
  const argocd = (args, text) => {
    const file = join(tempFolder({ input: text }), 'input');
    const env = { HOME: home, KUBECONFIG: join(home, 'none') };
    return run(process.env.ARGOSMITH_ARGOCD, ['admin', 'settings', ...args, file], { env });
  };
  // It wants a cluster, though it asks none about a file.
  const cluster = ['--server=https://127.0.0.1:1', '--token=unused'];
  const mayRead = (policy) =>
    argocd(
      ['rbac', 'can', 'ops', 'get', 'applications', 'shop/web', ...cluster, '--policy-file'],
      policy,
    ).stdout.trim();

  test('grants by each policy that passes, and by none that is refused', () => {
    expect(WORKING.map(mayRead)).toEqual(WORKING.map(() => 'Yes'));
    expect(IDLE.map(([policy]) => mayRead(policy))).toEqual(IDLE.map(() => 'No'));
  });

  test('refuses the same lines as malformed', () => {
    const field = fc.constantFrom('ops', ' role:admin', ' "a, b"', '"a""b"', 'a"b', '"a" ', '', ' *');
    const fields = fc
      .constantFrom(1, 2, 2, 2, 3, 5, 5)
      .chain((length) => fc.array(field, { minLength: length, maxLength: length }));
    const line = fc
      .tuple(fc.constantFrom('g', 'g', 'p', 'p', 'G', 'p2'), fields)
      .map((parts) => parts.flat().join(','));
    fc.assert(
      fc.property(line, (policy) => {
        const isMalformed = rbac({ 'policy.csv': policy }).some(({ message }) => message.includes('from starting'));
        expect(argocd(['rbac', 'validate', ...cluster, '--policy-file'], policy).stdout).toMatch(
          isMalformed ? 'Policy is invalid' : 'Policy is valid',
        );
      }),
      { seed: 11, numRuns: 40 },
    );
  });

  test.each([
    ['accounts', { 'accounts.ci.enabled': 'yes' }, false],
    ['accounts', { 'accounts.ci.enabled': 'True', 'accounts.ci': 'login' }, true],
    ['general', { 'dex.config': 'connectors: [' }, false],
    ['general', { 'oidc.config': 'issuer: https://id.example.com\nclientId: a' }, true],
    ['resource-overrides', { 'resource.customizations.ignoreDifferences.all': '- a' }, false],
    ['resource-overrides', { 'resource.customizations.ignoreDifferences.all': 'jsonPointers: [/a]' }, true],
    ['resource-overrides', { 'resource.customizations.useOpenLibs.a_B': 'on' }, false],
  ])('agrees on the %s of %j', (group, data, isValid) => {
    const settings = configMap('argocd-cm', { url: 'https://argocd.example.com', ...data });
    const { output } = argocd(['validate', `--group=${group}`, '--argocd-cm-path'], JSON.stringify(settings));
    expect([output.includes('✅'), lint([settings]).length === 0]).toEqual([isValid, isValid]);
  });
});
