export { ArgoCd, type ArgoCdProps } from '../charts/argocd';
export { HelmRelease, type HelmReleaseProps } from '../charts/helm-release';
export * from '../charts/index';
export { Kustomization, type KustomizationProps } from '../charts/kustomization';
export { Manifests, type ManifestsProps } from '../charts/manifests';
export { Cluster } from './constructs/cluster';
export { GitOpsApp, type RenderOptions } from './constructs/gitops-app';
export { GitOpsChart, type GitOpsChartProps } from './constructs/gitops-chart';
export type { ChartValues } from './constructs/props/typed-values';
export type { Report, ReportOptions, Rule } from './model/rule';
export type { Rendered } from './synth/trial';
export type { ClusterProps, GitOpsAppProps } from './constructs/props/app';
export { ArgosmithError, type Finding } from './base/errors/finding';
export type { AnyObject, KubeObject, ObjectSelector } from './model/object';
export { SecretValue, type ExternalProps, type GeneratedProps } from './constructs/secret-value';

/** @internal lib/kit.js hands this out, so that both entry points share one bundle. */
export * as kit from './kit';

/** @internal The `argosmith` command. It lives in the library's bundle so that it and main.ts share one copy of it. */
export async function runCli(args: readonly string[]): Promise<void> {
  await (await import('./commands/program')).main(args);
}
