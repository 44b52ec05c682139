import { ArgoCd, GitOpsApp } from 'argosmith';
import { REPO_PROPS, synth } from '../../support/app';
import { tempFolder } from '../../support/files';

export const hostname = 'argocd.example.com';

/** Synthesizes an app with one ArgoCd. */
export function install(props, rootDir = tempFolder(), appProps = {}) {
  const app = new GitOpsApp({ ...REPO_PROPS, rootDir, ...appProps });
  new ArgoCd(app, 'argocd', props);
  const result = synth(app);
  return {
    ...result,
    cm: result.find('ConfigMap', 'argocd-cm').data,
    params: result.find('ConfigMap', 'argocd-cmd-params-cm').data,
  };
}
