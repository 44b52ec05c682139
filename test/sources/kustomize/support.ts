import { Kustomization } from 'argosmith';
import { toYaml } from '../../../src/base/yaml/write';
import { parseManifests } from '../../../src/model/manifests';
import { testApp } from '../../support/app';
import { mustRun } from '../../support/programs';

/** Files as text, from files that may be given as data. */
export function asFiles(files) {
  return Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' || Buffer.isBuffer(content) ? content : toYaml(content),
    ]),
  );
}

export const objectsOf = (files, props = {}) =>
  new Kustomization(testApp({}, asFiles(files)), 'shop', { path: 'k', ...props }).toJson();

/** What the real program makes of the folder itself. */
export function kustomizeBuild(folder, flags = []) {
  return parseManifests(mustRun('kustomize', ['build', folder, ...flags]), 'output').map(({ object }) => object);
}

export const mainTs = (props = {}) => `import { GitOpsApp, Kustomization } from 'argosmith';
const app = new GitOpsApp();
new Kustomization(app, 'shop', ${JSON.stringify({ path: 'k', namespace: 'shop', ...props })});
app.synth();
`;
