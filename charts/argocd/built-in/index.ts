import { placeOf, declarationOf, GitOpsChart, type Data, type Resource, type UserValues } from 'argosmith/kit';
import type { Construct } from 'constructs';
import { crdsOf } from '../crds';
import { addConfig } from './config';
import { Install } from './install';
import { addNetworkPolicies, addServices } from './network';
import { parseValues } from './parse-values';
import { addRbac } from './rbac';
import { addWorkloads } from './workloads';

export interface BuiltInInstallProps {
  readonly releaseName: string;
  readonly namespace: string;
  readonly user: UserValues;
  /** Merged over the user's values. */
  readonly ownValues: Data;
}

/**
 * Argo CD without helm, from values of the upstream chart. It has the chart's names and selectors, so the chart can
 * take over in place.
 */
export class BuiltInInstall extends GitOpsChart {
  constructor(scope: Construct, id: string, { releaseName, namespace, user, ownValues }: BuiltInInstallProps) {
    super(scope, id, { namespace });
    const install = new Install(this, releaseName, namespace, parseValues(user, ownValues, scope.node.path || id));
    addRbac(install);
    addWorkloads(install, addConfig(install));
    addServices(install);
    addNetworkPolicies(install);
    const locate: Resource['locate'] = () => placeOf(this);
    declarationOf(this).resources = (workspace) =>
      crdsOf(install.minor, workspace).map((object) => ({ object, locate }));
  }
}
