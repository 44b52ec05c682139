import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { HelmRelease } from 'argosmith';
import { parseYaml } from '../../../src/base/yaml/read';
import { testApp } from '../../support/app';
import { tempFolder } from '../../support/files';
import { mustRun } from '../../support/programs';

/** The files of a chart in `folder`. */
export function chartFiles(files, { folder = 'chart', name = 'demo', version = '1.0.0', metadata = '' } = {}) {
  const all = { 'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\n${metadata}`, ...files };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`${folder}/${path}`, text]));
}

/** A template for an object whose `data` has these lines. */
export function template(kind, name, ...lines) {
  return `apiVersion: v1\nkind: ${kind}\nmetadata:\n  name: ${name}\ndata:\n${lines.map((line) => `  ${line}\n`).join('')}`;
}

/** A CRD of example.com with so many fields. */
export function crd(kind, fields = 1, metadata = '') {
  const properties = Array.from(
    { length: fields },
    (_, index) =>
      `          field${index}:\n            description: Field ${index} of the ${kind}, à la carte.\n            type: string\n`,
  );
  const plural = `${kind.toLowerCase()}s`;
  return `apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata:\n  name: ${plural}.example.com\n${metadata}spec:\n  group: example.com\n  scope: Namespaced
  names: {kind: ${kind}, plural: ${plural}}\n  versions:\n  - name: v1\n    served: true\n    storage: true\n    schema:\n      openAPIV3Schema:\n        type: object\n        properties:\n${properties.join('')}`;
}

/** A release named demo of the chart in `files`, in an app of its own. */
export function releaseOf(files, props = {}, appProps = {}) {
  return new HelmRelease(testApp(appProps, files), 'demo', { chart: { path: 'chart' }, namespace: 'demo', ...props });
}

/** The errors of `work`, each as "message; fix". */
export function errorsOf(work) {
  try {
    work();
    return [];
  } catch (error) {
    if (!error.findings) throw error;
    return error.findings.map(({ message, fix }) => `${message}; ${fix}`);
  }
}

/** The objects that the helm program itself renders. */
export function helmTemplate(chart, args = [], input = '{}') {
  const output = mustRun(
    'helm',
    ['template', 'demo', chart, '-n', 'demo', '--kube-version', '1.34.0', '--include-crds', '-f', '-', ...args],
    { input },
  );
  return parseYaml(output, 'helm', { duplicateKeys: true }).map(({ value }) => value);
}

/** A PATH on which `program` is helm. */
export function pathWithHelm(program) {
  const folder = tempFolder();
  symlinkSync(program, join(folder, 'helm'));
  return folder + delimiter + process.env.PATH;
}

export function withPath(path, work) {
  const before = process.env.PATH;
  process.env.PATH = path;
  try {
    return work();
  } finally {
    process.env.PATH = before;
  }
}
