import { BuiltInInstall } from '../../../../charts/argocd/built-in';
import { GitOpsApp } from '../../../../src/index';
import { tempFolder } from '../../../support/files';

export function builtIn(values = {}, releaseName = 'argocd', allowUnused = []) {
  const app = new GitOpsApp({ rootDir: tempFolder() });
  const user = { values, allowUnused, locate: (path) => ({ file: 'values.yaml', line: path.length }) };
  return new BuiltInInstall(app, 'argocd', { releaseName, namespace: 'argocd', user, ownValues: {} }).toJson();
}

export function named(objects, kind, name) {
  return objects.find((object) => object.kind === kind && object.metadata.name === name);
}
