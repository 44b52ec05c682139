import {
  chartEntries,
  dnsLabel,
  stringMap,
  text,
  byShape,
  props,
  HARNESS_DELEGATE_IMAGE,
  HARNESS_UPGRADER_IMAGE,
} from 'argosmith/kit';
import * as v from 'valibot';
import { autoscaling, containerResources, httpUrl, issuedSecret, positive } from '../shared/props';

const upgrader = props({
  /**
   * When it looks for a new image, as a cron expression.
   * @default hourly
   */
  schedule: v.optional(text, '0 * * * *'),
  /**
   * The upgrader's own image.
   * @default Harness's own
   */
  image: v.optional(text, HARNESS_UPGRADER_IMAGE),
});

export const harnessDelegateProps = props({
  /** The account's ID, as in the Harness URL. */
  accountId: v.pipe(v.string(), v.regex(/^[\w-]+$/, 'use the account ID from the Harness URL')),
  /** The delegate token, as Harness shows it for its Helm chart. */
  token: issuedSecret,
  /**
   * The delegate's name in Harness, and that of its Deployment.
   * @default the construct's id
   */
  name: v.optional(dnsLabel),
  /**
   * Where the delegate reaches Harness.
   * @default 'https://app.harness.io'
   */
  managerEndpoint: v.optional(
    v.pipe(
      httpUrl,
      v.transform((url) => url.replace(/\/+$/, '')),
    ),
    'https://app.harness.io',
  ),
  /**
   * With the upgrader on, this is only the first image.
   * @default the version that this release of argosmith pins
   */
  image: v.optional(text, HARNESS_DELEGATE_IMAGE),
  /**
   * A ClusterRole that pipelines get in the whole cluster, such as `cluster-admin`.
   * @default none: they are admins of the delegate's namespace alone
   */
  clusterRole: v.optional(text),
  /**
   * The number of pods.
   * @default 1
   */
  replicas: v.optional(positive),
  /**
   * Scales at 70% of the requested CPU or memory, in place of `replicas`.
   * @default off
   */
  autoscaling: v.optional(autoscaling),
  /**
   * The container's requests and limits, merged over the default.
   * @default half a CPU and 2 GiB requested, and a limit of 2 GiB
   */
  resources: v.optional(containerResources),
  /**
   * Delegate selectors, by which pipelines pick it.
   * @default none
   */
  tags: v.optional(v.array(v.pipe(text, v.excludes(',', 'give each tag as an item of its own'))), []),
  /**
   * Shown in Harness.
   * @default none
   */
  description: v.optional(v.string(), ''),
  /**
   * A shell script that runs when the delegate starts. It is committed.
   * @default none
   */
  initScript: v.optional(v.string(), ''),
  /**
   * More environment variables, or other values for ours, such as `JAVA_OPTS`. They are committed.
   * @default none
   */
  env: v.optional(stringMap),
  /**
   * Harness's CronJob that keeps the image current. Argo CD then leaves the image to it. `false` leaves it out.
   * @default on
   */
  upgrader: v.optional(byShape([[v.literal(false), false]], upgrader), {}),
  ...chartEntries,
  /**
   * Where it runs.
   * @default 'harness-delegate-ng'
   */
  namespace: v.optional(dnsLabel, 'harness-delegate-ng'),
});

export type HarnessDelegateProps = v.InferInput<typeof harnessDelegateProps>;
export type Delegate = v.InferOutput<typeof harnessDelegateProps> & { readonly name: string };
