export { KUSTOMIZATION_FILES } from '../model/kustomization';
export { findManifestFiles, readManifestFile } from '../model/manifests';
export type { ChartSource, ReleaseRequest, RemoteChart, RenderedChart, UserValues } from '../model/release';
export type { ValueProblem } from '../sources/helm/job';
export { childrenOf, isAllowedUnused } from '../sources/helm/values';
