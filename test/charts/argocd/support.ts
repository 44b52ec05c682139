import { ArgoCd, GitOpsApp } from 'argosmith';
import { REPO_PROPS, synth } from '../../support/app';
import { tempFolder } from '../../support/files';

export const hostname = 'argocd.example.com';

/** Without the notes. */
export const warningsOf = ({ rendering }) =>
  rendering.findings.filter(({ severity }) => severity === 'warning').map(({ message, fix }) => `${message}; ${fix}`);

/** Synthesizes an app with one ArgoCd. */
export function install(props, rootDir = tempFolder(), appProps = {}) {
  const app = new GitOpsApp({ ...REPO_PROPS, rootDir, ...appProps });
  new ArgoCd(app, 'argocd', props);
  const result = synth(app);
  return {
    ...result,
    warnings: warningsOf(result),
    cm: result.find('ConfigMap', 'argocd-cm').data,
    params: result.find('ConfigMap', 'argocd-cmd-params-cm').data,
  };
}
