import { isRecord, type Data, type FieldPath } from '../base/data';
import { stepsOf } from '../base/patterns';
import type { Resource } from '../model/object';

/**
 * A value inside an object, which knows its path. Reading never fails: null, or a value of another type, reads as
 * unset.
 */
export class Field {
  static of(resource: Resource): Field {
    return new Field(resource, resource.object, '');
  }

  // Declared, not defined: checks make many fields, and defining each member first would double the cost.
  declare readonly resource: Resource;
  declare readonly value: unknown;
  declare readonly key: string | number;
  declare readonly parent?: Field;

  private constructor(resource: Resource, value: unknown, key: string | number, parent?: Field) {
    this.resource = resource;
    this.value = value;
    this.key = key;
    this.parent = parent;
  }

  get path(): FieldPath {
    return this.parent ? [...this.parent.path, this.key] : [];
  }

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** Unset, or empty text or an empty list, which Go cannot tell from unset. */
  get isBlank(): boolean {
    return !this.isSet || this.value === '' || (Array.isArray(this.value) && this.value.length === 0);
  }

  get text(): string {
    return typeof this.value === 'string' ? this.value : '';
  }

  /** NaN, which fails every comparison, unless it is a number. */
  get number(): number {
    return typeof this.value === 'number' || typeof this.value === 'bigint' ? Number(this.value) : NaN;
  }

  get items(): Field[] {
    return Array.isArray(this.value) ? this.value.map((item, index) => this.child(index, item)) : [];
  }

  get keys(): string[] {
    return isRecord(this.value) ? Object.keys(this.value) : [];
  }

  get values(): Field[] {
    return this.keys.map((key) => this.child(key, (this.value as Data)[key]));
  }

  child(key: string | number, value: unknown): Field {
    return new Field(this.resource, value, key, this);
  }

  /** The value under one key, which may be of the user's choosing. */
  entry(key: string | number): Field {
    const { value } = this;
    return this.child(
      key,
      typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Data)[key] : undefined,
    );
  }

  /** The field at a dotted path. */
  get(path: string): Field {
    return path.includes('.')
      ? stepsOf(path).reduce<Field>((field, key) => field.entry(key), this)
      : path === ''
        ? this
        : this.entry(path);
  }

  /** The fields that are set at a pattern such as `rules[].http.paths[]`. */
  select(pattern: string): Field[] {
    const found: Field[] = [];
    this.each(stepsOf(pattern), 0, append, found);
    return found;
  }

  texts(pattern: string): string[] {
    return this.select(pattern).map(({ text }) => text);
  }

  /** Calls `visit` with each field that is set at the steps from `depth` on, and with `extra`. */
  each<T>(steps: readonly string[], depth: number, visit: (field: Field, extra: T) => void, extra: T): void {
    const step = depth < steps.length ? steps[depth] : undefined;
    if (step === undefined) visit(this, extra);
    else if (step === '*') {
      for (const part of this.values) if (part.isSet) part.each(steps, depth + 1, visit, extra);
    } else if (step === '[]') {
      // Go keeps a null item, as a zero value.
      if (Array.isArray(this.value))
        this.value.forEach((item, index) => this.child(index, item ?? '').each(steps, depth + 1, visit, extra));
    } else {
      const value = (this.value as Data | undefined)?.[step];
      if (value !== undefined && value !== null) this.child(step, value).each(steps, depth + 1, visit, extra);
    }
  }
}

function append(field: Field, list: Field[]): void {
  list.push(field);
}

/** A value as a message shows it. Nothing of a Secret is shown but its metadata. */
export function show(field: Field): string {
  const { value, path } = field;
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'this list' : 'this map';
  if (field.resource.object.kind === 'Secret' && (path[0] !== 'metadata' || path[1] === 'annotations'))
    return 'this value';
  return typeof value === 'string'
    ? JSON.stringify(value.length > 80 ? `${value.slice(0, 77)}...` : value)
    : String(value);
}
