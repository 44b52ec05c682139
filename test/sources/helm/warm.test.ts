// Whatever was edited, and whatever is left of the cache, a synth gives what it would with none.

import { cpSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { GitOpsApp, HelmRelease } from 'argosmith';
import fc from 'fast-check';
import { REPO_PROPS, synth } from '../../support/app';
import { tempFolder, writeFiles } from '../../support/files';
import { describeWith } from '../../support/programs';
import { chartFiles, crd, errorsOf, template, withPath } from './support';

const START = { template: 0, value: 0, label: 0, schema: 0, version: 0, installs: 0, helper: 0, idle: 0, patch: 0 };

/** `operator` is in the bootstrap, where its CRD is trimmed. `shop` has enough objects for their text to be kept. */
const filesOf = (state) => ({
  ...chartFiles(
    {
      'crds/large.yaml': crd('Large', 3500).replace('field7:', `other${state.schema}:`),
      'templates/crd.yaml': `{{- if .Values.install }}\n${crd('Widget', 100).replace('name: v1', `name: v${1 + (state.version % 2)}`)}{{- end }}`,
      'values.yaml': 'install: true',
    },
    { folder: 'operator', name: 'operator' },
  ),
  ...chartFiles(
    {
      'templates/many.yaml': `{{- range until 25 }}\n---\n${template('ConfigMap', 'c{{ . }}', `a: "{{ if eq . 3 }}${state.template} {{ $.Values.text }}{{ end }}"`)}{{- end }}`,
      'templates/api.yaml': template(
        'ConfigMap',
        'api',
        'has: "{{ .Capabilities.APIVersions.Has "example.com/v1/Widget" }}"',
        'b: {{ include "b" . }}',
      ),
      'templates/idle.yaml': `{{- if and .Values.outer .Values.inner }}\n${template('ConfigMap', 'idle', 'a: b')}{{- end }}`,
      'values.yaml': 'text: ""\nouter: false\ninner: false',
    },
    {
      folder: 'shop',
      name: 'shop',
      metadata: 'dependencies: [{name: common, version: 1.0.0, repository: "file://../common"}]',
    },
  ),
  ...chartFiles(
    { 'templates/_h.tpl': `{{ define "b" }}b${state.helper}{{ end }}` },
    { folder: 'common', name: 'common' },
  ),
});

function resultOf(rootDir, state) {
  writeFiles(rootDir, filesOf(state));
  const app = new GitOpsApp({ rootDir, ...REPO_PROPS });
  const operator = new HelmRelease(app, 'operator', {
    chart: { path: 'operator' },
    bootstrap: true,
    values: { install: state.installs % 2 === 0 },
  });
  if (state.patch % 2) operator.patch({ name: 'larges.example.com' }, ({ spec }) => (spec.scope = 'Cluster'));
  const values = { text: `v${state.value}`, inner: state.idle === 1 };
  new HelmRelease(app, 'shop', { chart: { path: 'shop' }, namespace: 'shop', values }).patch(
    { name: 'c5' },
    ({ metadata }) => (metadata.labels = { label: `l${state.label}` }),
  );
  let tree;
  return { errors: errorsOf(() => ({ tree } = synth(app))), tree };
}

describeWith(['helm'], 'a warm synth', () => {
  test('equals a cold one', () => {
    const [warm, state] = [tempFolder(), { ...START }];
    const edits = Object.keys(START);
    const [order] = fc.sample(fc.shuffledSubarray(edits, { minLength: edits.length }), { seed: 1, numRuns: 1 });
    const harms = fc.sample(fc.infiniteStream(fc.nat(9)), { seed: 1, numRuns: 1 })[0];
    let before = resultOf(warm, state);
    // The second edit of the idle switch ends the error that the first makes.
    for (const [index, edit] of order.flatMap((name) => (name === 'idle' ? [name, name] : name)).entries()) {
      state[edit]++;
      const cache = join(warm, '.argosmith/cache');
      const entries = readdirSync(cache, { recursive: true }).map((path) => join(cache, path));
      for (const file of index % 2 ? entries.filter((path) => statSync(path).isFile()) : []) {
        const harm = harms.next().value;
        if (harm === 0) rmSync(file);
        if (harm === 1) writeFileSync(file, 'damaged', { flag: 'a' });
      }
      const result = resultOf(warm, state);
      expect({ edit, ...result }).toEqual({ edit, ...resultOf(tempFolder(), state) });
      expect([edit, result.errors.length]).toEqual([edit, Number(state.idle === 1)]);
      // Only the version of a CRD that is not installed changes nothing.
      expect([edit, edit === 'version' || !isDeepStrictEqual(result, before)]).toEqual([edit, true]);
      before = result;
    }
  });

  test('needs no helm in another folder with a copy of the cache', () => {
    const [first, clone] = [tempFolder(), tempFolder()];
    const expected = resultOf(first, START);
    cpSync(join(first, '.argosmith/cache'), join(clone, '.argosmith/cache'), { recursive: true });
    expect(withPath('', () => resultOf(clone, START))).toEqual({ ...expected, errors: [] });
  });
});
