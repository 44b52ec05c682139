import { readFileSync } from 'node:fs';
import { Stash } from '../../../src/commands/import/stash';
import { Conversion } from '../../../src/commands/import/terraform/convert';
import { programOf } from '../../../src/commands/import/terraform/program';
import { parseTerraform } from '../../../src/commands/import/terraform/terraform-json';
import { createProject } from '../../support/project';

export const HASH = `$2a$10$${'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0'}`;
export const IMPORT = ['import', 'terraform', '--no-install'];

export function resource(address, values, sensitive_values = {}, more = {}) {
  const [, data, type] = /(data\.)?(\w+)\.\w+(\[.*\])?$/s.exec(address);
  return { address, mode: data ? 'data' : 'managed', type, values, sensitive_values, ...more };
}

export const state = (...resources) => ({ format_version: '1.0', values: { root_module: { resources } } });

export const release = (name, values = {}, sensitive = {}, more = {}) =>
  resource(
    `helm_release.${name}`,
    { name, namespace: 'demo', repository: 'https://charts.example.com', chart: name, version: '1.0.0', ...values },
    sensitive,
    more,
  );

export const manifest = (name, object, sensitive = {}) =>
  resource(`kubernetes_manifest.${name}`, { manifest: object }, { manifest: sensitive });

export const metadata = (name, namespace = 'demo', more = {}) => [
  { name, namespace, labels: {}, annotations: null, generate_name: '', uid: 'u', ...more },
];

/** Converts in this process. `made` holds what the program passes to each constructor, with `stored:VALUE` for a secret. */
export function convert(show, appProps = {}) {
  const stash = new Stash(() => true);
  const conversion = new Conversion(
    parseTerraform(typeof show === 'string' ? show : JSON.stringify(show), 'show.json'),
    stash,
  );
  const { text, files } = programOf(conversion, appProps, () => true);
  const made = [];
  const recorder = (name) =>
    function (...args) {
      made.push({ name, id: args[1], props: args.at(-1) });
      return { synth() {}, addDependency() {} };
    };
  const classes = ['GitOpsApp', 'ArgoCd', 'HelmRelease', 'Manifests', 'GitOpsChart', 'ApiObject'];
  new Function('SecretValue', ...classes, text.replace(/^import .*/gm, ''))(
    { stored: (name) => `stored:${stash.entries.get(name)}` },
    ...classes.map(recorder),
  );
  const all = (name) => made.filter((entry) => entry.name === name).map(({ props }) => props);
  return {
    text,
    files,
    made,
    all,
    conversion,
    stash,
    warnings: conversion.findings.map(({ message }) => message).join('\n'),
  };
}

/** Runs the command in a project that has argosmith installed. */
export function imported(show, files = {}, args = []) {
  const project = createProject({
    'package.json': '{ "dependencies": { "argosmith": "git+https://git.example.com/argosmith.git" } }',
    ...files,
  });
  project.git('init', '-q');
  project.write({ 'show.json': JSON.stringify(show) });
  const result = project.cli([...IMPORT, 'show.json', ...args]);
  expect(result).toMatchObject({ status: 0 });
  return { ...project, result, read: (path) => readFileSync(project.path(path), 'utf8') };
}
