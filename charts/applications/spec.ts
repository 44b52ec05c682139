// The props that an Application and an ApplicationSet's template share, and the spec that they give.

import {
  isRecord,
  InputError,
  parseSingleYaml,
  freeForm,
  objectName,
  stringMap,
  text,
  badProps,
  props,
  IN_CLUSTER,
  applicationSpec,
  type Data,
} from 'argosmith/kit';
import * as v from 'valibot';
import type { ApplicationSpec, ApplicationSpecSource, ApplicationSpecSyncPolicy } from '../../imports/argoproj.io';
import { RemoteCluster } from './remote-cluster';

/** An upstream structure, or its YAML as pasted from Argo CD's docs. The schema check sees to its fields. */
export function pasteable<T>(shape: 'map' | 'list'): v.GenericSchema<T | string> {
  return v.custom<T | string>(
    (input) => typeof input === 'string' || hasShape(input, shape),
    `use ${shape === 'map' ? 'an object' : 'a list'}, or its YAML as text`,
  );
}

export const specProps = props({
  /**
   * Where the manifests come from.
   * @default none: give `sources`
   */
  source: v.optional(pasteable<ApplicationSpecSource>('map')),
  /**
   * Several sources, such as a Helm chart and a repository with its values.
   * @default none: give `source`
   */
  sources: v.optional(pasteable<readonly ApplicationSpecSource[]>('list')),
  /**
   * The cluster to deploy to: a `RemoteCluster`, `{ name }` or `{ server }`.
   * @default this one
   */
  cluster: v.optional(
    v.union([
      v.custom<RemoteCluster>((input) => input instanceof RemoteCluster),
      props({
        /** The cluster's name in Argo CD. */
        name: text,
      }),
      props({
        /** The URL of its API server. */
        server: text,
      }),
    ]),
  ),
  /**
   * The namespace of manifests that name none.
   * @default none
   */
  namespace: v.optional(text),
  /**
   * It means what it does upstream: without `automated`, syncs are manual. Only `retry` keeps its default.
   * @default automatic, with prune, self-heal and an hour of retries
   */
  syncPolicy: v.optional(pasteable<ApplicationSpecSyncPolicy>('map')),
  /**
   * The AppProject.
   * @default the app's project
   */
  project: v.optional(text),
  /**
   * Whether removing an Application deletes everything that it deployed, volume claims included.
   * @default false
   */
  cascadeDelete: v.optional(v.boolean(), false),
  /**
   * The name of the Application, or of the set.
   * @default the construct's id
   */
  name: v.optional(objectName),
  /**
   * Labels for each Application.
   * @default none
   */
  labels: v.optional(stringMap),
  /**
   * Annotations for each Application.
   * @default none
   */
  annotations: v.optional(stringMap),
  /**
   * Any other field of an Application's spec, such as `ignoreDifferences`.
   * @default none
   */
  application: v.optional(freeForm),
});

type Checked = v.InferOutput<typeof specProps>;

export function isInCluster({ cluster }: Checked): boolean {
  if (cluster === undefined) return true;
  return 'server' in cluster ? cluster.server === IN_CLUSTER : cluster.name === 'in-cluster';
}

/** With `createNamespace`, Argo CD creates the namespace, unless the user's own sync policy is silent on that. */
export function specOf(subject: string, props: Checked, createNamespace: boolean): ApplicationSpec {
  const { cluster, namespace, project, application } = props;
  const sources = {
    source: unpasted(subject, 'source', 'map', props.source),
    sources: unpasted(subject, 'sources', 'list', props.sources),
  };
  if (sources.source && sources.sources)
    badProps(subject, 'source has no effect beside sources', 'make it an item of sources');
  if (!sources.source && !sources.sources && !application?.sourceHydrator)
    badProps(subject, 'source is missing', 'give source or sources');

  const destination = cluster instanceof RemoteCluster ? { server: cluster.server } : cluster;
  const given = unpasted(subject, 'syncPolicy', 'map', props.syncPolicy);
  const base = given
    ? { automated: null }
    : createNamespace && namespace
      ? { syncOptions: ['CreateNamespace=true'] }
      : undefined;
  return applicationSpec(
    namespace,
    { ...sources, destination, project, syncPolicy: base },
    { syncPolicy: given },
    application,
  ) as unknown as ApplicationSpec;
}

/** Pasted YAML may be indented as a whole, and may start with the prop's own key. */
export function unpasted<T>(
  subject: string,
  name: string,
  shape: 'map' | 'list',
  input: T | string | undefined,
): T | undefined {
  const parsed = typeof input === 'string' ? parsePasted(subject, name, input) : input;
  const value =
    isRecord(parsed) && typeof input === 'string' && Object.keys(parsed).join() === name
      ? (parsed as Data)[name]
      : parsed;
  if (input === undefined) return undefined;
  if (!hasShape(value, shape))
    badProps(
      subject,
      `${name} must be ${shape === 'map' ? 'a map' : 'a list with at least one item'}`,
      `paste what stands under \`${name}:\``,
    );
  return value as T;
}

function hasShape(value: unknown, shape: 'map' | 'list'): boolean {
  return shape === 'map' ? isRecord(value) : Array.isArray(value) && value.length > 0;
}

function parsePasted(subject: string, name: string, yaml: string): unknown {
  try {
    return parseSingleYaml(yaml, name)?.value;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const [{ place, message, fix = 'correct the YAML' }] = error.findings;
    return badProps(subject, `line ${place?.line ?? 1} of ${name}: ${message}`, fix);
  }
}
