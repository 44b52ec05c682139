import * as v from 'valibot';
import { dnsLabel, freeForm, objectName, stringMap } from './common';
import { props } from './parse';

/** The props that every chart of ours takes. */
export const chartEntries = {
  /**
   * The namespace of objects that name none. It is created unless the app lists it as `existing`.
   * @default 'default'
   */
  namespace: v.optional(dnsLabel),
  /**
   * Labels for that namespace, such as `pod-security.kubernetes.io/enforce`.
   * @default none
   */
  namespaceLabels: v.optional(stringMap),
  /**
   * Has kubectl apply this chart along with Argo CD, instead of giving it an Application of its own.
   * @default false, unless a bootstrap chart depends on it
   */
  bootstrap: v.optional(v.boolean()),
  /**
   * Merged over the spec of the chart's Application, for `ignoreDifferences` or `syncPolicy`, say. `null` removes a
   * field.
   * @default automatic sync, with pruning and self-heal
   */
  application: v.optional(freeForm),
  /**
   * Metadata for the chart's Application.
   * @default none
   */
  applicationMetadata: v.optional(
    props({
      /**
       * Also the name of its folder.
       * @default the construct's path, in lower case and with hyphens
       */
      name: v.optional(objectName),
      /**
       * Labels, by which `argocd app` and the UI can select it.
       * @default none
       */
      labels: v.optional(stringMap),
      /**
       * Annotations, such as subscriptions to notifications.
       * @default none
       */
      annotations: v.optional(stringMap),
      /**
       * With `[]`, removing the chart leaves its objects in the cluster.
       * @default Argo CD's, which deletes them
       */
      finalizers: v.optional(v.array(v.string())),
    }),
  ),
  /**
   * The sync wave of the chart's Application.
   * @default one that follows from the chart's dependencies
   */
  syncWave: v.optional(v.pipe(v.number(), v.integer('use a whole number'))),
  /**
   * Has the Application of the chart around this one deliver its objects, in place of one of its own.
   * @default false
   */
  inParent: v.optional(v.boolean()),
};
