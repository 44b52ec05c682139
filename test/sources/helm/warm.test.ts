// Whatever was edited, and whatever is left of the cache, a synth gives what it would with none.

import { cpSync, readFileSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ArgoCd, GitOpsApp, HelmRelease, Manifests } from 'argosmith';
import fc from 'fast-check';
import { REPO_PROPS, synth } from '../../support/app';
import { tempFolder, writeFiles } from '../../support/files';
import { describeWith } from '../../support/programs';
import { chartFiles, crd, errorsOf, template, withPath } from './support';

const EDITS = 'template value label schema version installs helper patch manifest argocd'.split(' ');
/** The first of these edits makes an error, and the second ends it. */
const FAULTS = ['idle', 'mode', 'dead', 'field'];
const START = Object.fromEntries([...EDITS, ...FAULTS].map((name) => [name, 0]));

/** `operator` is in the bootstrap, where its CRD is trimmed. `shop` has enough objects for their text to be kept. */
const filesOf = (state) => ({
  'bundle.yaml': [
    crd('Bundled', 100 + state.manifest),
    `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, namespace: shop}\n${state.field === 1 ? 'date' : 'data'}: {a: b${state.field}}\n`,
  ].join('---\n'),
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
      'templates/mode.yaml': `{{- if and .Values.secure (eq .Values.mode "tls") }}\n${template('ConfigMap', 'mode', 'a: b')}{{- end }}`,
      'values.yaml': 'text: ""\nouter: false\ninner: false\nsecure: false\nmode: ""',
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
  const values = {
    text: `v${state.value}`,
    inner: state.idle === 1,
    secure: true,
    mode: state.mode === 1 ? 'plain' : 'tls',
    ...(state.dead === 1 && { txet: 'a' }),
  };
  new HelmRelease(app, 'shop', { chart: { path: 'shop' }, namespace: 'shop', values }).patch(
    { name: 'c5' },
    ({ metadata }) => (metadata.labels = { label: `l${state.label}` }),
  );
  new Manifests(app, 'bundle', { path: 'bundle.yaml' });
  new ArgoCd(app, 'argocd', { version: state.argocd ? 'v3.5.13' : 'v3.4.19' });
  let tree;
  return { errors: errorsOf(() => ({ tree } = synth(app))), tree };
}

function filesInCache(root) {
  const cache = join(root, '.argosmith/cache');
  const entries = readdirSync(cache, { recursive: true }).map((path) => join(cache, path));
  return entries.filter((path) => statSync(path).isFile());
}

describeWith(['helm'], 'a warm synth', () => {
  test('equals a cold one', () => {
    const [warm, state] = [tempFolder(), { ...START }];
    const edits = Object.keys(START);
    const [order] = fc.sample(fc.shuffledSubarray(edits, { minLength: edits.length }), { seed: 1, numRuns: 1 });
    const harms = fc.sample(fc.infiniteStream(fc.nat(9)), { seed: 1, numRuns: 1 })[0];
    let before = resultOf(warm, state);
    for (const [index, edit] of order.flatMap((name) => (FAULTS.includes(name) ? [name, name] : name)).entries()) {
      state[edit]++;
      for (const file of index % 2 ? filesInCache(warm) : []) {
        const harm = harms.next().value;
        if (harm === 0) rmSync(file);
        if (harm === 1) writeFileSync(file, 'damaged', { flag: 'a' });
      }
      const result = resultOf(warm, state);
      expect({ edit, ...result }).toEqual({ edit, ...resultOf(tempFolder(), state) });
      expect([edit, result.errors.length]).toEqual([edit, Number(FAULTS.some((name) => state[name] === 1))]);
      // Only the version of a CRD that is not installed changes nothing.
      expect([edit, edit === 'version' || !isDeepStrictEqual(result, before)]).toEqual([edit, true]);
      before = result;
    }
  });

  test('gives the CRDs anew of which the cache has kept only the facts', () => {
    const root = tempFolder();
    const expected = resultOf(root, START);
    const large = filesInCache(root).filter(
      (file) => readFileSync(file).includes('yamlDigest') && statSync(file).size > 4096,
    );
    expect(large.length).toBeGreaterThan(4);
    for (const path of [...large, join(root, 'dist')]) rmSync(path, { recursive: true });
    expect(resultOf(root, START)).toEqual({ ...expected, errors: [] });
  });

  test('mends a file that was edited, although it kept its size and its time', () => {
    const root = tempFolder();
    const expected = resultOf(root, START);
    const file = join(
      root,
      'dist',
      Object.keys(expected.tree).find((path) => path.includes('widgets.example.com')),
    );
    utimesSync(file, 1, 1);
    // A file is trusted only once it has been left alone for a while.
    const clock = jest.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
    try {
      resultOf(root, START);
      writeFileSync(file, readFileSync(file, 'utf8').replace('Field 50', 'Field 05'));
      utimesSync(file, 1, 1);
      expect(resultOf(root, START)).toEqual(expected);
    } finally {
      clock.mockRestore();
    }
  });

  test('needs no helm in another folder with a copy of the cache', () => {
    const [first, clone] = [tempFolder(), tempFolder()];
    const expected = resultOf(first, START);
    cpSync(join(first, '.argosmith/cache'), join(clone, '.argosmith/cache'), { recursive: true });
    expect(withPath('', () => resultOf(clone, START))).toEqual({ ...expected, errors: [] });
  });
});
