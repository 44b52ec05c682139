// The resources in the output of `terraform show -json`, of a state or of a plan. Errors never quote it.

import * as v from 'valibot';
import { getPath, isRecord, mapLeaves, type Data, type FieldPath } from '../../../base/data';
import { InputError } from '../../../base/errors/finding';
import { MAX_DEPTH } from '../../../base/yaml/events';
import { parseSingleYaml } from '../../../base/yaml/read';
import { freeForm } from '../../../constructs/props/common';

export interface TerraformResource {
  readonly address: string;
  readonly type: string;
  /** False for a data source. */
  readonly isManaged: boolean;
  readonly values: Data;
  /** Has the shape of `values`, with `true` where Terraform marks them as sensitive. */
  readonly sensitive: unknown;
  /** Likewise, where a plan does not know them yet. */
  readonly unknown: unknown;
  /** Addresses without instance keys. */
  readonly dependsOn: readonly string[];
  /** In a plan, the resource as it is now. */
  readonly prior?: TerraformResource;
}

export interface Terraform {
  readonly resources: readonly TerraformResource[];
  /** The values of sensitive outputs and, in a plan, of sensitive variables. */
  readonly sensitiveValues: readonly unknown[];
  readonly program: 'terraform' | 'tofu';
}

const resourceSchema = v.object({
  address: v.string(),
  mode: v.string(),
  type: v.string(),
  provider_name: v.optional(v.string(), ''),
  values: v.nullish(freeForm, {}),
  sensitive_values: v.optional(v.unknown()),
  depends_on: v.nullish(v.array(v.string()), []),
  deposed_key: v.optional(v.string()),
});

interface Module {
  readonly resources: v.InferOutput<typeof resourceSchema>[];
  readonly child_modules: Module[];
}

const moduleSchema: v.GenericSchema<unknown, Module> = v.object({
  resources: v.nullish(v.array(resourceSchema), []),
  child_modules: v.nullish(v.array(v.lazy(() => moduleSchema)), []),
});
const valuesSchema = v.nullish(
  v.object({ root_module: v.nullish(moduleSchema, {}), outputs: v.nullish(freeForm, {}) }),
  {},
);
const showSchema = v.object({
  format_version: v.string(),
  values: valuesSchema,
  planned_values: valuesSchema,
  prior_state: v.nullish(v.object({ values: valuesSchema }), {}),
  resource_changes: v.nullish(
    v.array(v.object({ address: v.string(), deposed: v.optional(v.string()), change: freeForm })),
    [],
  ),
  variables: v.nullish(freeForm, {}),
  configuration: v.optional(v.unknown()),
});

const SHOW_FIX = 'give the output of `terraform show -json` or `tofu show -json`';

export function parseTerraform(text: string, file: string): Terraform {
  const refuse = (message: string, fix = SHOW_FIX): never => {
    throw new InputError({ place: { file }, message, fix });
  };
  const json = parseJson(text, file) ?? refuse('this is not JSON');
  if (isDeeperThan(json, MAX_DEPTH)) refuse(`nesting is deeper than the limit of ${MAX_DEPTH} levels`);
  if (getPath(json, ['lineage'])) refuse("this is Terraform's own state file, whose format is private");
  const { success, output: show } = v.safeParse(showSchema, json);
  if (!success) return refuse('this is neither a state nor a plan');
  if (!/^[01]\./.test(show.format_version)) refuse('its format_version is newer than 1.x', 'upgrade argosmith');

  const unknowns = new Map(
    show.resource_changes
      .filter(({ deposed }) => !deposed)
      .map(({ address, change }) => [address, change.after_unknown]),
  );
  const priors = new Map(
    resourcesIn(show.prior_state.values.root_module).map((given) => [given.address, resourceOf(given)]),
  );
  const planned = resourcesIn(show.planned_values.root_module);
  const listed = [...resourcesIn(show.values.root_module), ...planned];
  const outputs = [show.values, show.planned_values]
    .flatMap((values) => Object.values(values.outputs))
    .filter((output) => getPath(output, ['sensitive']));
  const variables = Object.entries(show.variables).filter(([name]) =>
    getPath(show.configuration, ['root_module', 'variables', name, 'sensitive']),
  );
  return {
    resources: [
      ...listed.map((given) => resourceOf(given, unknowns.get(given.address), priors.get(given.address))),
      // A plan lists the data sources that it has read only here.
      ...[...priors.values()].filter(({ isManaged }) => !isManaged),
    ],
    sensitiveValues: [...outputs, ...variables.map(([, variable]) => variable)].map((holder) =>
      getPath(holder, ['value']),
    ),
    program: listed.some(({ provider_name }) => provider_name.startsWith('registry.opentofu.org/'))
      ? 'tofu'
      : 'terraform',
  };
}

/** Whether a mask such as `unknown` is set at, above or below a path. */
export function isSetAround(mask: unknown, path: FieldPath): boolean {
  let isSet = path.some((_step, depth) => getPath(mask, path.slice(0, depth)) === true);
  mapLeaves(getPath(mask, path), (leaf) => (isSet ||= leaf === true));
  return isSet;
}

/** A nested block is a list of one, except in providers that have moved on to objects. */
export function block(value: unknown): Data {
  const [first] = [value].flat();
  return isRecord(first) ? first : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function parseJson(text: string, file: string): unknown {
  try {
    const json: unknown = JSON.parse(text);
    // JSON.parse rounds integers past 2^53. The YAML reader is slower, and does not.
    return /[:,[]\s*-?\d{16,}\s*[,}\]]/.test(text) ? parseSingleYaml(text, file)?.value : json;
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}

function isDeeperThan(value: unknown, limit: number): boolean {
  return (
    typeof value === 'object' &&
    value !== null &&
    (limit === 0 || Object.values(value).some((item) => isDeeperThan(item, limit - 1)))
  );
}

function resourcesIn({ resources, child_modules }: Module): Module['resources'] {
  return [...resources.filter(({ deposed_key }) => !deposed_key), ...child_modules.flatMap(resourcesIn)];
}

function resourceOf(
  { address, type, mode, values, sensitive_values, depends_on }: Module['resources'][number],
  unknown?: unknown,
  prior?: TerraformResource,
): TerraformResource {
  return {
    address,
    type,
    isManaged: mode === 'managed',
    values,
    sensitive: sensitive_values,
    unknown,
    dependsOn: prior?.dependsOn ?? depends_on,
    prior,
  };
}
