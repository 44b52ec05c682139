// Walks each object along its schema, once. The API rules run on the way, at the types that they name.

import { formatPath, groupBy, type Data } from '../../base/data';
import { closest, suggest } from '../../base/errors/suggest';
import { toJsonText } from '../../base/json';
import { kubernetesTable, type Part, type Schema } from '../../model/schemas';
import { all } from '../api/constraints';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Reporter } from '../reporter';
import type { ApiRule, Constraint, Report } from '../rule';
import { kindInfoOf, type KindInfo } from './tables';
import { VALUE, typeFault, valueFault } from './values';

export const SCHEMA_RULE = 'schema';

/** Required by Kubernetes' OpenAPI, yet the server fills them in or takes them empty. */
const NOT_REQUIRED = new Set([
  'RoleRef.apiGroup',
  'HTTPHeader.value',
  'Sysctl.value',
  'SleepAction.seconds',
  'PriorityClass.value',
  'LimitRangeSpec.limits',
  'CSIDriver.spec',
  'PreferredSchedulingTerm.preference',
  'TokenRequest.audience',
  'ControllerRevision.revision',
  'EndpointSlice.endpoints',
  'Event.eventTime',
  'CustomResourceDefinitionVersion.served',
  'CustomResourceDefinitionVersion.storage',
  'CustomResourceConversion.strategy',
  'CSINode.spec',
  'CSINodeSpec.drivers',
  'PodFailurePolicy.rules',
]);
const OBJECT_FIELDS = new Set(['apiVersion', 'kind', 'metadata']);
const ANY: Schema = {};

type Hooks = Map<string, { readonly check: Constraint; readonly report: Report }[]>;

export function checkSchemas(inventory: Inventory, apiRules: readonly ApiRule[], reporter: Reporter): void {
  const rules = apiRules.map((rule) => ({ ...rule, report: reporter.for(rule.name, true) }));
  const hooks = groupBy(
    rules.flatMap(({ types, report }) =>
      Object.entries(types).map(([title, constraints]) => ({ title, check: all(...constraints), report })),
    ),
    ({ title }) => title,
  );
  const report = reporter.for(SCHEMA_RULE, true);
  const table = kubernetesTable();
  const builtIn = new Walk({ source: 'kubernetes', table }, report, inventory, hooks);
  const objectMeta = table.schemas.find(({ title }) => title === 'ObjectMeta') as Schema;

  for (const root of inventory.objects) {
    if (root.resource.sealed) continue;
    const info = kindInfoOf(inventory, root.resource.object);
    const isBuiltIn = info.source === 'kubernetes' && info.schema !== undefined;
    if (!isBuiltIn) builtIn.visit(root, 'metadata', root.resource.object.metadata, objectMeta);
    if (info.schema !== undefined)
      (isBuiltIn ? builtIn : new Walk(info, report, inventory)).visitRoot(root, info.schema);
    for (const rule of rules) rule.objects?.(root, rule.report);
  }
}

class Walk {
  /** Go reads a built-in kind into structs, where null and empty text mean unset. */
  private readonly isBuiltIn: boolean;
  /** The index of the schema that takes any text. Most values have it, and need no visit. */
  private readonly anyText: number;

  /** `outer` is set within oneOf and its like, whose schemas only add conditions to that one. */
  constructor(
    private readonly info: KindInfo,
    private readonly report: Report,
    private readonly inventory: Inventory,
    private readonly hooks?: Hooks,
    private readonly outer?: Schema,
  ) {
    this.isBuiltIn = info.source === 'kubernetes';
    this.anyText = this.isBuiltIn
      ? info.table.schemas.findIndex((schema) => schema.type === 'string' && Object.keys(schema).length === 1)
      : -1;
  }

  visitRoot(root: Field, part: Part): void {
    this.visitObject(root, this.resolve(part));
  }

  visit(parent: Field, key: string | number, value: unknown, part: Part | undefined): void {
    const schema = this.resolve(part);
    if (value === null && schema.nullable) return;
    // Go reads a null item as a zero value, and takes bytes as a list of numbers too.
    if (this.isBuiltIn && value === null)
      return schema.properties || schema.type === 'string'
        ? this.visit(parent, key, schema.properties ? {} : '', schema)
        : undefined;
    if (
      this.isBuiltIn &&
      schema.format === 'byte' &&
      Array.isArray(value) &&
      value.every((item) => item === null || item === (item & 255))
    )
      return;
    const wrongType = typeFault(value, schema);
    // The server stores a list where a custom resource wants text of some format, though no controller can read it.
    const isStored = wrongType && !this.isBuiltIn && schema.type === 'string' && schema.format && Array.isArray(value);
    const fault =
      wrongType ?? (value === '' && this.isBuiltIn && typeof key === 'string' ? undefined : valueFault(value, schema));
    if (fault)
      this.report(
        parent.child(key, value),
        fault[0].replace(VALUE, () => show(parent.child(key, value))),
        fault[1],
        isStored ? 'warning' : 'error',
      );
    if (wrongType) return;
    if (Array.isArray(value)) this.visitList(parent.child(key, value), schema);
    else if (typeof value === 'object' && value !== null) this.visitObject(parent.child(key, value), schema);
    if (schema.oneOf ?? schema.anyOf ?? schema.allOf ?? schema.not)
      this.visitConditions(parent.child(key, value), schema);
  }

  private visitObject(field: Field, schema: Schema): void {
    const { properties, additionalProperties: others, title } = schema;
    const value = field.value as Data;
    const isResource = !this.isBuiltIn && (!field.parent || schema['x-kubernetes-embedded-resource']);
    const isOpen =
      this.outer ||
      others === true ||
      schema['x-kubernetes-preserve-unknown-fields'] ||
      (!properties && (this.isBuiltIn || schema.type !== 'object'));
    for (const key of Object.keys(value)) {
      const item = value[key];
      if (
        item === null ||
        item === undefined ||
        (isResource && (OBJECT_FIELDS.has(key) || (key === 'status' && !field.parent)))
      )
        continue;
      const part =
        properties && Object.hasOwn(properties, key)
          ? properties[key]
          : typeof others === 'boolean'
            ? undefined
            : others;
      if (part === undefined) {
        if (!isOpen) this.reportUnknown(field.child(key, item), schema);
      } else if (part !== this.anyText || typeof item !== 'string') this.visit(field, key, item, part);
    }
    if (Array.isArray(schema.required)) for (const key of schema.required) this.require(field.entry(key), schema);
    if (title) this.hooks?.get(title)?.forEach(({ check, report }) => check(field, report));
  }

  private resolve(part: Part | undefined): Schema {
    return (typeof part === 'number' ? this.info.table.schemas[part] : part) ?? ANY;
  }

  private hasDefault(schema: Schema, key: string): boolean {
    return this.resolve(schema.properties?.[key]).default !== undefined;
  }

  private require(field: Field, schema: Schema): void {
    const key = String(field.key);
    if (
      this.isBuiltIn
        ? !field.isBlank || NOT_REQUIRED.has(`${schema.title}.${key}`)
        : field.isSet || this.hasDefault(this.outer ?? schema, key)
    )
      return;
    if (field.value === null && this.resolve(schema.properties?.[key]).nullable) return;
    this.report(field, field.isSet ? 'is empty' : 'is missing', 'it is required');
  }

  private visitList(field: Field, schema: Schema): void {
    (field.value as unknown[]).forEach((item, index) => this.visit(field, index, item ?? null, schema.items));
    const type = schema['x-kubernetes-list-type'];
    const keys =
      type === 'map' && Array.isArray(schema['x-kubernetes-list-map-keys'])
        ? schema['x-kubernetes-list-map-keys']
        : undefined;
    if (type !== 'set' && !keys) return;
    for (const [first, ...others] of groupBy(field.items, (item) =>
      toJsonText(keys?.map((key) => item.entry(key).value) ?? item.value ?? null),
    ).values()) {
      for (const other of others)
        this.report(
          other,
          `${keys ? `has the same ${keys.join(' and ')} as` : 'repeats'} item ${first.key}`,
          'remove or change one of them',
        );
    }
  }

  private visitConditions(field: Field, schema: Schema): void {
    const holds = (part: Part): boolean => {
      let isValid = true;
      new Walk(this.info, () => void (isValid = false), this.inventory, undefined, this.outer ?? schema).visit(
        field.parent as Field,
        field.key,
        field.value,
        part,
      );
      return isValid;
    };
    const [allOf, anyOf, oneOf] = [schema.allOf, schema.anyOf, schema.oneOf].map((parts) =>
      Array.isArray(parts) && parts.length > 0 ? (parts as Part[]) : undefined,
    );
    const isValid =
      (allOf?.every(holds) ?? true) &&
      (anyOf?.some(holds) ?? true) &&
      (!oneOf || oneOf.filter(holds).length === 1) &&
      !((schema.not ?? false) !== false && holds(schema.not as Part));
    if (isValid) return;
    const names = [...new Set((oneOf ?? anyOf ?? []).flatMap((part) => this.resolve(part).required ?? []))];
    this.report(
      field,
      'fits none of the forms that its CRD allows',
      names.length > 0 ? `set ${oneOf ? 'just ' : ''}one of ${names.join(', ')}` : 'compare it with the CRD',
    );
  }

  private reportUnknown(field: Field, schema: Schema): void {
    const { source, table } = this.info;
    const [key, names] = [String(field.key), Object.keys(schema.properties ?? {})];
    const likely = closest(key, names);
    const home = likely?.toLowerCase() === key.toLowerCase() ? undefined : this.homeOf(key, schema);
    const fix = home ? `move it to ${formatPath([...(field.parent as Field).path, ...home])}` : suggest(key, names);
    const cause = `is not a field of ${(this.isBuiltIn && schema.title) || field.resource.object.kind}`;
    if (home || likely) return this.report(field, cause, fix);
    if (this.inventory.minor > Number(table.version?.split('.')[1]))
      return this.report(field, `${cause} in Kubernetes ${table.version}, the newest known here`, fix, 'warning');
    this.report(
      field,
      cause,
      source === 'bundled'
        ? `${fix}; or, if the cluster's CRD is newer, name that one ${this.inventory.input.app ? 'in `crds`' : 'with --crds'}`
        : fix,
    );
  }

  /** The path to a field of this name one or two levels further down, which is where a slip of indentation comes from. */
  private homeOf(key: string, schema: Schema, depth = 2): string[] | undefined {
    const children = Object.entries(schema.properties ?? {}).map(([name, part]) => [name, this.resolve(part)] as const);
    const direct = children.find(([, child]) => child.properties && Object.hasOwn(child.properties, key));
    if (direct) return [direct[0], key];
    for (const [name, child] of depth > 1 ? children : []) {
      const deeper = this.homeOf(key, child, depth - 1);
      if (deeper) return [name, ...deeper];
    }
    return undefined;
  }
}
