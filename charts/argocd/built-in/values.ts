// The values of the argo-cd chart that the built-in install honours, with the chart's defaults. docs/built-in.md lists them.
import * as v from 'valibot';
import { InputError, type Problem } from '../../../src/errors/finding';
import { closest } from '../../../src/errors/suggest';
import type { UserValues } from '../../../src/helm/values';
import { count, dnsLabel, freeForm } from '../../../src/props/common';
import { SecretValue } from '../../../src/secrets/secret-value';
import { deepMerge, formatPath, isRecord, mapLeaves, type Data, type FieldPath } from '../../../src/system/data';
import { ARGOCD_CHART_VERSION, ARGOCD_IMAGE_REPOSITORY, ARGOCD_VERSION, REDIS_IMAGE_REPOSITORY, REDIS_VERSION } from '../../../src/versions';
import { KNOWN_HOSTS } from './known-hosts';
import { PARAM_KEYS } from './params';

const ADD_CHART = `add \`chart: { version: '${ARGOCD_CHART_VERSION}' }\``;

type Group<T extends v.ObjectEntries> = v.GenericSchema<unknown, v.InferOutput<v.StrictObjectSchema<T, undefined>>>;

/** Values under one key. A key that is absent or `null` has its default, and an unknown one is refused. */
function group<T extends v.ObjectEntries>(entries: T): Group<T> {
  const known = Object.keys(entries);
  const refuseOthers = v.rawCheck<Data>(({ dataset, addIssue }) => {
    if (!dataset.typed) return;
    for (const [key, value] of Object.entries(dataset.value).filter(([name]) => !known.includes(name))) {
      const match = closest(key, known) ?? known.find((name) => name.toLowerCase() === `extra${key.toLowerCase()}`);
      const message = match ? `did you mean ${match}? Any other key needs \`chart\`` : `this key needs \`chart\`: ${ADD_CHART}`;
      addIssue({ message, expected: 'never', path: [{ type: 'object', origin: 'key', input: dataset.value, key, value }] });
    }
  });
  return v.nullish(v.pipe(freeForm, refuseOthers, v.object(entries)), {}) as unknown as Group<T>;
}

/** By way of a Map, since valibot's `record` drops keys such as `constructor`. */
function mapOf<T>(item: v.GenericSchema<unknown, T>): v.GenericSchema<unknown, Record<string, T>> {
  const entries = v.pipe(freeForm, v.transform((given) => new Map(Object.entries(given))), v.map(v.string(), item));
  return v.nullish(v.pipe(entries, v.transform((checked) => Object.fromEntries(checked))), {});
}

const text = v.string('use text');
const scalar = v.union([v.string(), v.number(), v.boolean(), v.bigint()], 'use text, a number or a boolean; write a dotted key or a YAML document as one string');
const scalarText = v.pipe(scalar, v.transform(String));
const list = v.nullish(v.array(freeForm, 'use a list'), []);
const map = v.nullish(freeForm, {});
const settings = mapOf(v.nullable(scalarText));
const flag = v.nullish(v.boolean('use true or false'), false);
const replicas = v.nullish(count, 1);
const port = v.pipe(count, v.maxValue(65_535, 'use a port up to 65535'));
const percentage = v.optional(v.nullable(count), 50);
const off = group({ enabled: v.nullish(v.literal(false, `turning it on needs \`chart\`: ${ADD_CHART}`)) });

const image = (repository: string, tag: string): Group<Record<'repository' | 'tag' | 'imagePullPolicy', v.GenericSchema<unknown, string>>> => {
  const orDefault = (fallback: string): v.GenericSchema<unknown, string> => v.pipe(v.nullish(text, ''), v.transform((given) => given || fallback));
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
const containers = { extraArgs: v.nullish(v.array(text, 'use a list'), []), extraContainers: list, initContainers: list };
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
    secret: group({ extra: mapOf(text), argocdServerAdminPassword: v.nullish(text), argocdServerAdminPasswordMtime: v.nullish(text) }),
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
      type: v.nullish(v.picklist(['ClusterIP', 'NodePort', 'LoadBalancer'], 'use ClusterIP, NodePort or LoadBalancer'), 'ClusterIP'),
      annotations: mapOf(scalarText),
      labels: mapOf(text),
      servicePortHttp: v.nullish(port, 80),
      servicePortHttps: v.nullish(port, 443),
      nodePortHttp: v.optional(v.nullable(port), 30_080),
      nodePortHttps: v.optional(v.nullable(port), 30_443),
    }),
    ingress: off,
  }),
  repoServer: group({ replicas, autoscaling, ...workload }),
  applicationSet: group({ replicas, ...pod, ...containers, extraEnv: list, extraEnvFrom: list, extraVolumes: list, extraVolumeMounts: list }),
  redis: group({ image: image(REDIS_IMAGE_REPOSITORY, REDIS_VERSION), ...workload }),
  redisSecretInit: group(pod),
  dex: off,
  notifications: off,
});

export type Values = v.InferOutput<typeof builtInValues>;
export type PodValues = Values['redisSecretInit'] & Partial<Pick<Values['redis'], keyof typeof workload>>;

export function parseValues(user: UserValues, ownValues: Data, subject: string): Values {
  const given = mapLeaves(deepMerge(user.values, ownValues), (leaf) => (leaf instanceof SecretValue ? String(leaf) : leaf));
  const result = v.safeParse(builtInValues, given, { message: 'use a whole number' });
  const problems = result.success ? unreadSettings(result.output) : result.issues.map(explain);
  if (result.success && problems.length === 0) return result.output;
  throw new InputError(problems.map(({ path, message, fix }) => ({ subject, place: user.locate(path), message: `${formatPath(['values', ...path])} ${message}`, fix })));
}

type ValueProblem = Problem & { readonly path: FieldPath };

const NOT_HONOURED = 'has no effect in the built-in install';

/** Says what kind of thing was given and never the thing itself, which may be a credential. */
function explain({ path, expected, input, message: fix }: v.GenericIssue): ValueProblem {
  const kind = Array.isArray(input) ? 'this list' : isRecord(input) ? 'this object' : typeof input === 'string' ? 'this text' : String(input);
  return { path: (path ?? []).map(({ key }) => key as string | number), message: expected === 'never' ? NOT_HONOURED : `cannot be ${kind}`, fix };
}

function unreadSettings({ configs }: Values): ValueProblem[] {
  const problem = (path: FieldPath, fix: string, message = NOT_HONOURED): ValueProblem => ({ path: ['configs', ...path], message, fix });
  // In the chart these are about the ConfigMap itself, not keys of it.
  const switches = (['cm', 'params', 'rbac'] as const).flatMap((name) => ['create', 'annotations'].filter((key) => key in configs[name]).map((key) => [name, key]));
  const params = Object.keys(configs.params).filter((key) => !PARAM_KEYS.has(key) && key !== 'create' && key !== 'annotations');
  return [
    ...switches.map((path) => problem(path, `this key needs \`chart\`: ${ADD_CHART}`)),
    ...params.map((key) => {
      const match = closest(key, PARAM_KEYS);
      return problem(['params', key], match ? `did you mean ${match}?` : 'remove it, or move it to configs.cm if it is a key of argocd-cm', 'is read by no container');
    }),
    ...(configs.cm['dex.config'] ? [problem(['cm', 'dex.config'], `Dex needs \`chart\`: ${ADD_CHART}, or use oidc.config`)] : []),
  ];
}
