import { count, props } from 'argosmith/kit';
import * as v from 'valibot';
import { positive } from '../../shared/props';

export const replicas = props({
  /**
   * The application controller. Clusters are shared out among its pods.
   * @default 1
   */
  controller: v.optional(count),
  /**
   * The API server and web interface.
   * @default 1
   */
  server: v.optional(count),
  /**
   * The repo server.
   * @default 1
   */
  repoServer: v.optional(count),
  /**
   * The ApplicationSet controller.
   * @default 1
   */
  applicationSet: v.optional(count),
});

export const repoServerAutoscaling = props({
  /**
   * The fewest pods.
   * @default 1
   */
  minReplicas: v.optional(positive),
  /**
   * The most pods.
   * @default 5
   */
  maxReplicas: v.optional(positive),
  /**
   * The share of its CPU request that a pod should use.
   * @default 50
   */
  targetCPUUtilizationPercentage: v.optional(positive),
  /**
   * The share of its memory request that a pod should use.
   * @default 50
   */
  targetMemoryUtilizationPercentage: v.optional(positive),
});
