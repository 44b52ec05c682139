import type { Construct } from 'constructs';
import type { Data } from '../../../src/base/data';
import { placeOf } from '../../../src/constructs/call-sites';
import { GitOpsChart } from '../../../src/constructs/gitops-chart';
import type { KubeObject, Resource } from '../../../src/model/object';
import type { UserValues } from '../../../src/sources/helm/values';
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

/** Argo CD without helm, from values of the upstream chart. It has the chart's names and selectors, so the chart can take over in place. */
export class BuiltInInstall extends GitOpsChart {
  constructor(scope: Construct, id: string, { releaseName, namespace, user, ownValues }: BuiltInInstallProps) {
    super(scope, id, { namespace });
    const install = new Install(this, releaseName, namespace, parseValues(user, ownValues, scope.node.path || id));
    addRbac(install);
    addWorkloads(install, addConfig(install));
    addServices(install);
    addNetworkPolicies(install);
  }

  /** @internal */
  override plainResources(): Resource[] {
    return (require('#data/argocd-crds.json') as KubeObject[]).map((object) => ({
      object,
      locate: () => placeOf(this),
    }));
  }
}
