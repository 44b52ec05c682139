// A Harness delegate, a ServiceAccount token for an outside system, and some raw YAML, all delivered by Argo CD.
import { ArgoCd, GitOpsApp, HarnessDelegate, Manifests, SecretValue, ServiceAccountToken } from 'argosmith';

const app = new GitOpsApp({
  repo: { url: 'https://git.example.com/me/deploy.git', revision: 'main' },
});

new ArgoCd(app, 'argocd');

// Its upgrader changes the image, and Argo CD is told to leave that field alone.
const delegate = new HarnessDelegate(app, 'kubernetes-delegate', {
  accountId: 'ExampleAccountId123456',
  token: SecretValue.fromEnv('HARNESS_DELEGATE_TOKEN'),
  clusterRole: 'cluster-admin',
});

// The cluster fills in the token:
//   kubectl get secret deployer-token -o jsonpath='{.data.token}' | base64 -d
new ServiceAccountToken(app, 'deployer', {
  namespace: 'default',
  secretName: 'deployer-token',
  clusterRole: 'cluster-admin',
});

// Objects are applied in a safe order, whatever their order in the file.
const builds = new Manifests(app, 'builds', { path: 'manifests/builds.yaml' });
delegate.addDependency(builds);

app.synth();
