import * as v from 'valibot';
import { dnsLabel, freeForm, stringMap } from './common';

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
   * Merged over the spec of the chart's Application, for `ignoreDifferences` or `syncPolicy`, say. `null` removes a field.
   * @default automatic sync, with pruning and self-heal
   */
  application: v.optional(freeForm),
};
