// Kinds of props that several charts take.

import {
  parseQuantity,
  count,
  dnsLabel,
  objectName,
  stringMap,
  text,
  badProps,
  props,
  SecretValue,
} from 'argosmith/kit';
import * as v from 'valibot';

/** A credential that another system hands out, so a generated one could never work. */
export const issuedSecret = v.custom<SecretValue>(
  (input) => input instanceof SecretValue && input.origin?.kind !== 'generated',
  "use SecretValue.fromEnv('NAME'), .fromFile('path') or .stored('name') with the value that you were issued",
);

/** Strict enough to be safe where an upstream chart runs it through a template or leaves it unquoted. */
export const httpUrl = v.pipe(
  v.string(),
  v.regex(
    /^https?:\/\/(?:[\w.-]+|\[[\da-f:.]+\])(?::\d+)?(?:\/[\w.~%/-]*)?$/i,
    'use a URL such as https://host.example.com/path, without credentials or a query',
  ),
);

export const positive = v.pipe(count, v.minValue(1, 'use 1 or more'));

/** A release of one of Argo's programs, spelled as its image's tag. */
export const releaseVersion = v.pipe(
  v.string(),
  v.regex(/^v?\d+\.\d+\.\d+(-rc\d+)?$/, "use a whole version, such as 'v1.2.3'"),
  v.transform((version) => version.replace(/^v?/, 'v')),
);

export const port = v.pipe(positive, v.maxValue(65_535, 'use a port up to 65535'));

export const issuerRef = props({
  /** The issuer's name. */
  name: objectName,
  /**
   * `Issuer`, `ClusterIssuer`, or the kind of an external issuer.
   * @default 'ClusterIssuer'
   */
  kind: v.optional(text, 'ClusterIssuer'),
  /**
   * The API group of an external issuer.
   * @default 'cert-manager.io'
   */
  group: v.optional(objectName),
});

export const autoscaling = v.pipe(
  props({
    /** The fewest pods. */
    minReplicas: positive,
    /** The most pods. */
    maxReplicas: positive,
  }),
  v.check(({ minReplicas, maxReplicas }) => minReplicas <= maxReplicas, 'make minReplicas at most maxReplicas'),
);

const quantities = v.record(
  text,
  v.union([
    v.pipe(
      v.string(),
      v.check(
        (amount) => /^\.?\d/.test(amount) && parseQuantity(amount) >= 0,
        "use a quantity such as '500m' or '256Mi'",
      ),
    ),
    v.number(),
  ]),
);

export const containerResources = props({
  /**
   * What is reserved for the container, such as `{ cpu: '500m' }`.
   * @default the chart's own
   */
  requests: v.optional(quantities),
  /**
   * What it may use at most, such as `{ memory: '1Gi' }`.
   * @default the chart's own
   */
  limits: v.optional(quantities),
});

export const labelSelector = props({
  /**
   * Labels that must all be there.
   * @default none
   */
  matchLabels: v.optional(stringMap),
  /**
   * Conditions on labels that must all hold.
   * @default none
   */
  matchExpressions: v.optional(
    v.array(
      props({
        /** The label's name. */
        key: text,
        /** How the label is compared with `values`. */
        operator: v.picklist(['In', 'NotIn', 'Exists', 'DoesNotExist']),
        /**
         * For `In` and `NotIn`.
         * @default none
         */
        values: v.optional(v.array(v.string())),
      }),
    ),
  ),
});

export function listOf<T extends v.GenericSchema>(item: T): v.GenericSchema<v.InferInput<T>[], v.InferOutput<T>[]> {
  return v.pipe(v.array(item), v.nonEmpty('give at least one'));
}

/** The `name` prop, or else the construct's id. */
export function nameOrId(name: string | undefined, id: string): string {
  if (name !== undefined || v.is(dnsLabel, id)) return name ?? id;
  return badProps(
    id,
    'this id cannot be the name of an object',
    'set name: at most 63 lower-case letters, digits and inner hyphens',
  );
}
