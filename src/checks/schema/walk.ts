// Walks a value along its schema, once. The API rules run on the way, at the types that they name.

import { groupBy, type Data } from '../../base/data';
import { toJsonText } from '../../base/json';
import { minorOf, partAt, schemaOf, type Part, type Schema } from '../../model/schemas';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Constraint, Report } from '../rule';
import type { GoPatterns } from './patterns';
import { isSlipOf } from './slips';
import type { KindInfo } from './tables';
import { reportUnknownField } from './unknown-field';
import { VALUE, typeFault, valueFault } from './values';

/** Required by Kubernetes' OpenAPI, yet the server fills them in or takes them empty. */
const NOT_REQUIRED = new Set([
  'RoleRef.apiGroup',
  'HTTPHeader.value',
  'Sysctl.value',
  'ISCSIVolumeSource.lun',
  'ISCSIPersistentVolumeSource.lun',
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
  'PodFailurePolicyOnPodConditionsPattern.status',
  'NetworkPolicySpec.podSelector',
]);
const OBJECT_FIELDS = new Set(['apiVersion', 'kind', 'metadata']);

export interface WalkContext {
  readonly inventory: Inventory;
  readonly patterns: GoPatterns;
  /** The API rules, by the title of the type that they check. */
  readonly hooks?: ReadonlyMap<string, readonly { readonly check: Constraint; readonly report: Report }[]>;
}

export class Walk {
  /** Go reads a built-in kind into structs, where null and empty text mean unset. */
  private readonly isBuiltIn: boolean;
  /** The index of the schema that takes any text. Most values have it, and need no visit. */
  private readonly anyText: number;

  /** The schemas within oneOf and its like only add conditions to the one around them. */
  constructor(
    private readonly info: Pick<KindInfo, 'source' | 'table'>,
    private readonly report: Report,
    private readonly context: WalkContext,
    private readonly isCondition = false,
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
    const isUnset = value === '' && this.isBuiltIn && typeof key === 'string';
    const fault = wrongType ?? (isUnset ? undefined : valueFault(value, schema, this.context.patterns));
    if (fault) {
      const [field, [cause, fix, isStored]] = [parent.child(key, value), fault];
      const mayPass = this.isBuiltIn ? !wrongType && this.mayBeNew(value, schema) : isStored;
      this.report(
        field,
        cause.replace(VALUE, () => show(field)),
        fix,
        mayPass ? 'warning' : 'error',
      );
    }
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
      this.isCondition ||
      others === true ||
      schema['x-kubernetes-preserve-unknown-fields'] ||
      (!properties && (this.isBuiltIn || schema.type !== 'object'));
    for (const key of Object.keys(value)) {
      const item = value[key];
      if (item === null || item === undefined || (isResource && OBJECT_FIELDS.has(key))) continue;
      const part = partAt(schema, key);
      if (part === undefined) {
        if (!isOpen) reportUnknownField(field.child(key, item), schema, this.info, this.context.inventory, this.report);
      } else if (part !== this.anyText || typeof item !== 'string') this.visit(field, key, item, part);
    }
    if (Array.isArray(schema.required)) for (const key of schema.required) this.require(field.entry(key), schema);
    if (title && this.isBuiltIn) this.context.hooks?.get(title)?.forEach(({ check, report }) => check(field, report));
  }

  /** A Kubernetes that is newer than our tables may have added a value to an enum. */
  private mayBeNew(value: unknown, { enum: options }: Schema): boolean {
    const isNewer = this.context.inventory.minor > minorOf(this.info.table.version);
    return isNewer && options !== undefined && !options.some((option) => isSlipOf(String(value), String(option)));
  }

  private resolve(part: Part | undefined): Schema {
    return schemaOf(this.info.table, part);
  }

  private require(field: Field, schema: Schema): void {
    const key = String(field.key);
    if (
      this.isBuiltIn
        ? !field.isBlank || NOT_REQUIRED.has(`${schema.title}.${key}`)
        : field.isSet || (key === 'status' && !field.parent?.parent)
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
      new Walk(this.info, () => void (isValid = false), this.context, true).visit(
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
}
