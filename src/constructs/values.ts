import type { IConstruct } from 'constructs';
import type { UserValues, ValuesProps } from '../model/release';
import { readValues } from '../sources/helm/values';
import { withPrivateValues } from '../sources/private-inputs';
import { workspaceOf } from './declarations';

/** The Helm values that a construct's props give. */
export function userValuesOf(construct: IConstruct, props: ValuesProps): UserValues {
  const workspace = workspaceOf(construct);
  const user = readValues(props, workspace.rootDir, construct.node.path);
  return withPrivateValues(user, props.valuesFiles ?? [], workspace);
}
