import {
  parseOwnProps,
  GitOpsChart,
  chartEntries,
  chartPropsOf,
  dnsLabel,
  objectName,
  text,
  props,
} from 'argosmith/kit';
import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { grantClusterRole, grantRules, type Subject } from './shared/objects';
import { listOf, nameOrId } from './shared/props';

const namespaceAdminsProps = props({
  /** Groups as the API server knows them. For Entra ID, their object IDs. */
  groups: listOf(text),
  /** Each a name, or a chart that stands for its namespace. */
  namespaces: listOf(v.union([dnsLabel, v.custom<Chart>(Chart.isChart)])),
  /**
   * The ClusterRole that the groups get in each namespace.
   * @default 'admin'
   */
  clusterRole: v.optional(text, 'admin'),
  /**
   * API groups of custom resources that they may manage as well, such as `networking.istio.io`.
   * @default none
   */
  apiGroups: v.optional(v.array(objectName), []),
  /**
   * The start of the bindings' names.
   * @default the construct's id
   */
  name: v.optional(dnsLabel),
  /**
   * Has kubectl apply the bindings along with Argo CD.
   * @default false, unless a bootstrap chart depends on it
   */
  bootstrap: chartEntries.bootstrap,
  /**
   * Merged over the spec of the chart's Application. `null` removes a field.
   * @default none
   */
  application: chartEntries.application,
});

export type NamespaceAdminsProps = v.InferInput<typeof namespaceAdminsProps>;

/** Makes groups of people the administrators of some namespaces. */
export class NamespaceAdmins extends GitOpsChart {
  constructor(scope: Construct, id: string, given: NamespaceAdminsProps) {
    const props = parseOwnProps(namespaceAdminsProps, given, id, new.target !== NamespaceAdmins);
    super(scope, id, chartPropsOf(props));
    const { clusterRole, apiGroups } = props;
    const name = nameOrId(props.name, id);
    const subjects = [...new Set(props.groups)].map((group): Subject => ({ kind: 'Group', name: group }));
    const namespaces = props.namespaces.map((entry) =>
      typeof entry === 'string' ? entry : (entry.namespace ?? 'default'),
    );

    for (const namespace of new Set(namespaces)) {
      // A binding's role is immutable, so its name follows the role.
      grantClusterRole(this, { name: `${name}-${clusterRole}`, namespace }, clusterRole, subjects);
      if (apiGroups.length > 0)
        grantRules(
          this,
          { name: `${name}-custom-resources`, namespace },
          [{ apiGroups, resources: ['*'], verbs: ['*'] }],
          subjects,
        );
    }
  }
}
