// What stands in for an image: programs of this machine. Each is named by the last part of the image's repository,
// with a tag if it stands for only that one.
//
//   tools       the programs in /usr/local/bin, by name
//   entrypoint  for a container without a command
//   env         the image's own variables
//   args        added to each container's arguments
//   ports       { 8080: 18080 } moves a port in the arguments and the readiness probe, since all pods share one address
import { join } from 'node:path';
import { findProgram } from '../../support/programs';

const ARGOCD_NAMES = [
  'argocd',
  'argocd-server',
  'argocd-repo-server',
  'argocd-application-controller',
  'argocd-applicationset-controller',
  'argocd-cmp-server',
];

/** With helm and kustomize, where they are on PATH. */
export function argoCdImage(program) {
  const renderers = ['helm', 'kustomize'].map((name) => [name, findProgram(name)]).filter(([, path]) => path);
  return {
    tools: {
      ...Object.fromEntries([...ARGOCD_NAMES.map((name) => [name, program]), ...renderers]),
      'git-verify-wrapper.sh': join(__dirname, 'unsigned-commit.sh'),
    },
    env: { HOME: '/home/argocd', USER: 'argocd', ARGOCD_GPG_ENABLED: 'false' },
  };
}

/** An image of one program, which is also its entry point. */
export function imageOf(name, program = findProgram(name), more = {}) {
  return { tools: { [name]: program }, entrypoint: [name], ...more };
}

export function sealedSecretsImage(program) {
  return imageOf('controller', program, {
    args: ['--listen-addr=:8080', '--listen-metrics-addr=:8081'],
    ports: { 8080: 28080, 8081: 28081 },
  });
}

export function standardImages() {
  return {
    argocd: argoCdImage(process.env.ARGOSMITH_ARGOCD),
    redis: imageOf('redis-server'),
    kubectl: imageOf('kubectl'),
    sops: imageOf('sops'),
  };
}
