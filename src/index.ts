export { ArgoCd, type ArgoCdProps } from '../charts/argocd';
export { HelmRelease, type HelmReleaseProps } from '../charts/helm-release';
export * from '../charts/index';
export { Manifests, type ManifestsProps } from '../charts/manifests';
export { Cluster } from './app/cluster';
export { GitOpsApp } from './app/gitops-app';
export { GitOpsChart, type GitOpsChartProps } from './app/gitops-chart';
export type { OutputFile, Rendering } from './app/model';
export type { ClusterProps, GitOpsAppProps } from './app/settings';
export { ArgosmithError, type Finding } from './errors/finding';
export type { KubeObject, ObjectSelector } from './kube/object';
export { SecretValue } from './secrets/secret-value';

/** @internal The `argosmith` command. It lives in the library's bundle so that it and main.ts share one copy of it. */
export async function runCli(args: readonly string[]): Promise<void> {
  await (await import('./cli/program')).main(args);
}
