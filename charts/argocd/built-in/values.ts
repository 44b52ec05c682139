// The values of the argo-cd chart that the built-in install honours, with the chart's defaults. docs/built-in.md lists
// them.

import {
  count,
  dnsLabel,
  freeForm,
  ARGOCD_IMAGE_REPOSITORY,
  ARGOCD_VERSION,
  REDIS_IMAGE_REPOSITORY,
  REDIS_VERSION,
} from 'argosmith/kit';
import * as v from 'valibot';
import { NEEDS_CHART } from '../version';
import { KNOWN_HOSTS } from './known-hosts';

type Group<T extends v.ObjectEntries> = v.GenericSchema<unknown, v.InferOutput<v.ObjectSchema<T, undefined>>> & {
  readonly known: T;
};

/** Values under one key. A key that is absent or `null` has its default. */
function group<T extends v.ObjectEntries>(known: T): Group<T> {
  return Object.assign(v.nullish(v.pipe(freeForm, v.object(known)), {}), { known }) as unknown as Group<T>;
}

/** By way of a Map, since valibot's `record` drops keys such as `constructor`. */
function mapOf<T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, Record<string, T>> {
  const entries = v.pipe(
    freeForm,
    v.transform((given) => new Map(Object.entries(given))),
    v.map(v.string(), item),
  );
  return v.nullish(
    v.pipe(
      entries,
      v.transform((checked) => Object.fromEntries(checked)),
    ),
    {},
  );
}

const text = v.string('use text');
const scalar = v.union(
  [v.string(), v.number(), v.boolean(), v.bigint()],
  'use text, a number or a boolean; write a dotted key or a YAML document as one string',
);
const scalarText = v.pipe(scalar, v.transform(String));
const list = v.nullish(v.array(freeForm, 'use a list'), []);
const map = v.nullish(freeForm, {});
const settings = mapOf(v.nullable(scalarText));
const flag = v.nullish(v.boolean('use true or false'), false);
const replicas = v.nullish(count, 1);
const port = v.pipe(count, v.maxValue(65_535, 'use a port up to 65535'));
const percentage = v.optional(v.nullable(count), 50);
/** A feature that only the chart has. */
const off = Object.assign(group({ enabled: v.nullish(v.literal(false, `turning it on ${NEEDS_CHART}`)) }), {
  isOff: true,
});

const image = (
  repository: string,
  tag: string,
): Group<Record<'repository' | 'tag' | 'imagePullPolicy', v.GenericSchema<unknown, string>>> => {
  const orDefault = (fallback: string): v.GenericSchema<unknown, string> =>
    v.pipe(
      v.nullish(text, ''),
      v.transform((given) => given || fallback),
    );
  return group({ repository: orDefault(repository), tag: orDefault(tag), imagePullPolicy: orDefault('') });
};

const scheduling = {
  nodeSelector: mapOf(text),
  tolerations: list,
  podAnnotations: mapOf(scalarText),
  podLabels: mapOf(text),
  priorityClassName: v.nullish(text),
  imagePullSecrets: list,
};
const pod = { ...scheduling, affinity: map, resources: map };
const containers = {
  extraArgs: v.nullish(v.array(text, 'use a list'), []),
  extraContainers: list,
  initContainers: list,
};
const extras = { env: list, envFrom: list, volumes: list, volumeMounts: list };
const workload = { ...pod, ...containers, ...extras };

const autoscaling = group({
  enabled: flag,
  minReplicas: v.nullish(count, 1),
  maxReplicas: v.nullish(count, 5),
  targetCPUUtilizationPercentage: percentage,
  targetMemoryUtilizationPercentage: percentage,
});

export const builtInValues = group({
  fullnameOverride: v.nullish(v.union([v.literal(''), dnsLabel], 'use lower-case letters, digits and inner hyphens')),
  global: group({
    domain: v.nullish(text, 'argocd.example.com'),
    image: image(ARGOCD_IMAGE_REPOSITORY, ARGOCD_VERSION),
    logging: group({
      format: v.nullish(v.picklist(['text', 'json'], 'use text or json'), 'text'),
      level: v.nullish(v.picklist(['debug', 'info', 'warn', 'error'], 'use debug, info, warn or error'), 'info'),
    }),
    env: list,
    ...scheduling,
    nodeSelector: mapOf(v.nullable(text)),
  }),
  configs: group({
    cm: settings,
    params: settings,
    rbac: settings,
    secret: group({
      extra: mapOf(text),
      argocdServerAdminPassword: v.nullish(text),
      argocdServerAdminPasswordMtime: v.nullish(text),
    }),
    tls: group({ certificates: mapOf(text) }),
    ssh: group({ knownHosts: v.nullish(text, KNOWN_HOSTS), extraHosts: v.nullish(text, '') }),
    cmp: group({ create: flag, plugins: mapOf(freeForm) }),
  }),
  controller: group({ replicas, ...workload }),
  server: group({
    replicas,
    autoscaling,
    ...workload,
    service: group({
      type: v.nullish(
        v.picklist(['ClusterIP', 'NodePort', 'LoadBalancer'], 'use ClusterIP, NodePort or LoadBalancer'),
        'ClusterIP',
      ),
      annotations: mapOf(scalarText),
      labels: mapOf(text),
      servicePortHttp: v.nullish(port, 80),
      servicePortHttps: v.nullish(port, 443),
      servicePortHttpsAppProtocol: v.nullish(text, ''),
      nodePortHttp: v.optional(v.nullable(port), 30_080),
      nodePortHttps: v.optional(v.nullable(port), 30_443),
    }),
    ingress: off,
  }),
  repoServer: group({ replicas, autoscaling, ...workload }),
  applicationSet: group({
    replicas,
    ...pod,
    ...containers,
    extraEnv: list,
    extraEnvFrom: list,
    extraVolumes: list,
    extraVolumeMounts: list,
  }),
  redis: group({ image: image(REDIS_IMAGE_REPOSITORY, REDIS_VERSION), ...workload }),
  redisSecretInit: group(pod),
  dex: off,
  notifications: off,
});

export type Values = v.InferOutput<typeof builtInValues>;
export type PodValues = Values['redisSecretInit'] & Partial<Pick<Values['redis'], keyof typeof workload>>;
