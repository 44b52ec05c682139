import type { Resource } from '../kube/object';
import { isRecord, type Data, type FieldPath } from '../system/data';

const stepsByPattern = new Map<string, readonly string[]>();

/** `a.b[].c` as steps. `[]` stands for every item of a list, and `*` for every value of a map. */
function stepsOf(pattern: string): readonly string[] {
  let steps = stepsByPattern.get(pattern);
  if (!steps) stepsByPattern.set(pattern, (steps = pattern.match(/\[\]|[^.[]+/g) ?? []));
  return steps;
}

/** A value inside an object, which knows its path. Reading never fails: null, or a value of another type, reads as unset. */
export class Field {
  static of(resource: Resource): Field {
    return new Field(resource, resource.object, '');
  }

  private constructor(readonly resource: Resource, readonly value: unknown, readonly key: string | number, readonly parent?: Field) {}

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
  entry(key: string): Field {
    const { value } = this;
    return this.child(key, typeof value === 'object' && value !== null && Object.hasOwn(value, key) ? (value as Data)[key] : undefined);
  }

  /** The field at a dotted path. */
  get(path: string): Field {
    return stepsOf(path).reduce<Field>((field, key) => field.entry(key), this);
  }

  /** The fields that are set at a pattern such as `rules[].http.paths[]`. */
  select(pattern: string): Field[] {
    const found: Field[] = [];
    this.collect(stepsOf(pattern), 0, found);
    return found;
  }

  texts(pattern: string): string[] {
    return this.select(pattern).map(({ text }) => text);
  }

  private collect(steps: readonly string[], depth: number, found: Field[]): void {
    const step = steps[depth];
    if (step === undefined) found.push(this);
    else if (step === '[]' || step === '*') {
      for (const part of step === '*' ? this.values : this.items) if (part.isSet) part.collect(steps, depth + 1, found);
    } else {
      const value = (this.value as Data | undefined)?.[step];
      if (value !== undefined && value !== null) this.child(step, value).collect(steps, depth + 1, found);
    }
  }
}

/** A value as a message shows it. Nothing of a Secret is shown but its metadata. */
export function show(field: Field): string {
  const { value, path } = field;
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? 'this list' : 'this map';
  if (field.resource.object.kind === 'Secret' && (path[0] !== 'metadata' || path[1] === 'annotations')) return 'this value';
  return typeof value === 'string' ? JSON.stringify(value.length > 80 ? `${value.slice(0, 77)}...` : value) : String(value);
}
