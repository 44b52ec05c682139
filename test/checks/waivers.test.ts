import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Cluster } from 'argosmith';
import { RULE_NAMES } from '../../src/checks/rules';
import { chartOf, configMap, testApp } from '../support/app';
import { REPO } from '../support/files';
import { expectFindings, findingsOf, inApp, ingress, lines, lint } from './support';

const waiving = (rules, more = {}) => ingress('gone', { annotations: { 'argosmith/waive': rules }, ...more });

test('an annotation waives the rules that it names, and no other', () => {
  expect(lint([waiving('route-backend')])).toEqual([]);
  expectFindings(inApp([waiving('route-backend', { tls: [{ secretName: 'gone' }] })]), /^error tls-secret/);
  expect(inApp([waiving('route-backend, tls-secret', { tls: [{ secretName: 'gone' }] })])).toEqual([]);
});

test('the prop waives a rule for the objects that it selects, and no other', () => {
  const objects = [configMap('a', { key: 1 }), configMap('b', { key: 1 })];
  expect(inApp(objects, { waive: [{ rule: 'schema', kind: 'ConfigMap', name: 'a' }] })).toMatchObject([
    { subject: 'ConfigMap shop/b' },
  ]);
  expect(inApp(objects, { waive: [{ rule: 'schema', kind: 'ConfigMap', namespace: 'shop' }] })).toEqual([]);
});

test('a waiver that names no rule, or matches no object, is an error', () => {
  expectFindings(lint([waiving('route-backends')]), /route-backend:/, /^error waiver: .*did you mean route-backend\?/);
  expectFindings(
    inApp([configMap('a')], { waive: [{ rule: 'shema', kind: 'ConfigMap' }] }),
    /^error waiver: .*did you mean schema\?/,
  );
  expectFindings(
    inApp([configMap('a')], { waive: [{ rule: 'schema', kind: 'ConfigMap', name: 'b' }] }),
    /^error waiver: .*matches no object/,
  );
});

test("one of the app's waivers needs to match in only one cluster", () => {
  const app = testApp({ waive: [{ rule: 'schema', kind: 'ConfigMap', name: 'odd' }] });
  chartOf(new Cluster(app, 'dev'), 'shop', [configMap('odd', { key: 1 })]);
  chartOf(new Cluster(app, 'prod'), 'shop', [configMap('even')]);
  expect(lines(findingsOf(app))).toEqual([]);
});

test('the manual has an entry for each rule, and for no other', () => {
  const manual = readFileSync(join(REPO, 'docs/checks.md'), 'utf8');
  expect(Array.from(manual.matchAll(/^\| `([a-z][-a-z]+)` \|(?! `--)/gm), ([, name]) => name).sort()).toEqual(
    [...RULE_NAMES, 'waiver', 'yaml'].sort(),
  );
});
