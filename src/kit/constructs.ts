export { placeOf } from '../constructs/call-sites';
export { Cluster } from '../constructs/cluster';
export { clusterScopeOf, declarationOf, settingsAround, workspaceOf } from '../constructs/declarations';
export { GitOpsChart, chartPropsOf } from '../constructs/gitops-chart';
export { userValuesOf } from '../constructs/values';
export { markIfPrivate } from '../sources/private-inputs';
export type { Workspace } from '../base/workspace';
export type { ArgoCdInstall } from '../model/units';
