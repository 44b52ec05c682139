import {
  parseOwnProps,
  declarationOf,
  GitOpsChart,
  chartEntries,
  dnsLabel,
  badProps,
  props,
  RESOURCES_FINALIZER,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { Application as ApplicationResource } from '../../imports/argoproj.io';
import { nameOrId } from '../shared/props';
import { isInCluster, specOf, specProps } from './spec';

const applicationProps = props({
  ...specProps.entries,
  /**
   * The namespace of manifests that name none. It is created, in this cluster unless the app lists it as `existing`.
   * @default none
   */
  namespace: v.optional(dnsLabel),
  /**
   * Labels for that namespace.
   * @default none
   */
  namespaceLabels: chartEntries.namespaceLabels,
});

export type ApplicationProps = v.InferInput<typeof applicationProps>;

/**
 * An Argo CD Application for manifests that live elsewhere: another repository, a Helm chart, an app of apps. The root
 * Application creates it.
 */
export class Application extends GitOpsChart {
  constructor(scope: Construct, id: string, given: ApplicationProps) {
    const props = parseOwnProps(applicationProps, given, id, new.target !== Application);
    const { namespace, namespaceLabels, labels, annotations, cascadeDelete } = props;
    const isLocal = isInCluster(props);
    if (namespaceLabels && !isLocal)
      badProps(id, 'namespaceLabels has no effect in another cluster', 'use syncPolicy.managedNamespaceMetadata');
    super(scope, id, isLocal ? { namespace, namespaceLabels } : {});
    declarationOf(this).delivery = 'root';
    new ApplicationResource(this, 'application', {
      metadata: {
        name: nameOrId(props.name, id),
        labels,
        annotations,
        finalizers: cascadeDelete ? [RESOURCES_FINALIZER] : undefined,
      },
      spec: specOf(this.node.path, props, !isLocal),
    });
  }
}
