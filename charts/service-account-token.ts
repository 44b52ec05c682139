import {
  parseOwnProps,
  GitOpsChart,
  chartEntries,
  chartPropsOf,
  objectName,
  text,
  badProps,
  props,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { addAccountWithToken, grantClusterRole } from './shared/objects';
import { nameOrId } from './shared/props';

const serviceAccountTokenProps = props({
  /**
   * The ServiceAccount's name.
   * @default the construct's id
   */
  name: v.optional(objectName),
  /**
   * The Secret that the cluster puts the token into.
   * @default the name and '-token'
   */
  secretName: v.optional(objectName),
  /**
   * A ClusterRole to grant in the whole cluster, such as `view`.
   * @default none
   */
  clusterRole: v.optional(text),
  /**
   * The ClusterRoleBinding's name.
   * @default the namespace, name and role
   */
  bindingName: v.optional(text),
  ...chartEntries,
});

export type ServiceAccountTokenProps = v.InferInput<typeof serviceAccountTokenProps>;

/**
 * A ServiceAccount with a token that does not expire, for a system outside the cluster. The cluster makes the token.
 */
export class ServiceAccountToken extends GitOpsChart {
  /** The Secret whose `token` and `ca.crt` the cluster fills in. */
  readonly secretName: string;

  constructor(scope: Construct, id: string, given: ServiceAccountTokenProps = {}) {
    const props = parseOwnProps(serviceAccountTokenProps, given, id, new.target !== ServiceAccountToken);
    super(scope, id, chartPropsOf(props));
    const { namespace = 'default', clusterRole, bindingName } = props;
    if (bindingName && !clusterRole)
      badProps(this.node.path, 'bindingName has no effect without clusterRole', 'set clusterRole');
    const name = nameOrId(props.name, id);
    this.secretName = props.secretName ?? `${name}-token`;

    addAccountWithToken(this, { name }, this.secretName);
    // A binding's role is immutable, so its name follows the role.
    if (clusterRole)
      grantClusterRole(this, { name: bindingName ?? `${namespace}-${name}-${clusterRole}` }, clusterRole, [
        { kind: 'ServiceAccount', name, namespace },
      ]);
  }
}
