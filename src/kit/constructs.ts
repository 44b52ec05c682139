export { placeOf } from '../constructs/call-sites';
export { Cluster } from '../constructs/cluster';
export { clusterScopeOf, declarationOf, settingsAround, workspaceOf } from '../constructs/declarations';
export { GitOpsChart, chartEntries, chartPropsOf } from '../constructs/gitops-chart';
export type { ArgoCdInstall } from '../model/units';
