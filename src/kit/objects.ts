export { WAIVE_ANNOTATION } from '../checks/reporter';
export { AWAIT, IGNORE_HEALTH } from '../model/annotations';
export { ARGO_API_VERSION, IN_CLUSTER, RESOURCES_FINALIZER, applicationSpec } from '../model/application-spec';
export { keptCrds } from '../model/kept-crds';
export { isSystemNamespace } from '../model/kinds';
export { matches, type KubeObject, type Resource } from '../model/object';
export { parseQuantity } from '../model/quantity';
