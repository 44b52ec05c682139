import { GitOpsApp } from 'argosmith';
import { ApiObject, Chart } from 'cdk8s';
import { programOf } from '../../src/constructs/collect';
import { synthesize } from '../../src/synth/synthesize';
import { readTree, tempFolder } from './files';
import { objectsIn } from './project';

export const REPO_PROPS = { repo: { url: 'https://git.example.com/me/homelab.git', revision: 'main' } };

export function testApp(props = {}, files = {}) {
  return new GitOpsApp({ rootDir: tempFolder(files), ...props });
}

/** Synthesizes in this process, and gives what is in dist/ afterwards. */
export function synth(app, options = {}) {
  const result = synthesize(programOf(app, options.cluster), options);
  const tree = readTree(result.destination.path);
  const objects = objectsIn(tree);
  const find = (kind, name) =>
    objects.find((object) => object.kind === kind && (name === undefined || object.metadata.name === name));
  return {
    ...result,
    tree,
    objects,
    find,
    warnings: result.rendering.findings.map(({ message, fix }) => `${message}; ${fix}`),
  };
}

/** A plain cdk8s chart with these objects. */
export function chartOf(scope, id, objects, props = { namespace: id }) {
  const chart = new Chart(scope, id, props);
  objects.forEach((object, index) => new ApiObject(chart, `object-${index}`, object));
  return chart;
}

export const configMap = (name, data = { key: 'value' }) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});
export const secret = (name, stringData) => ({ apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData });

export function decoded({ data, stringData }) {
  return {
    ...Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()])),
    ...stringData,
  };
}
