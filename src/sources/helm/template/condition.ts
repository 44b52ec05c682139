// When a part of a template runs, as far as its `if`, `with` and `range` can be understood without running it.

import { isRecord } from '../../../base/data';

/** A value is true as a template takes it, or is this text. */
export interface OfValue {
  readonly kind: 'value';
  readonly path: readonly string[];
  readonly equals?: string;
}

/** The cluster has this API. */
export interface OfApi {
  readonly kind: 'api';
  readonly api: string;
}

export type Condition =
  | OfValue
  | OfApi
  /** This file of a chart is being rendered. */
  | { readonly kind: 'file'; readonly file: string }
  /** A helper runs if any of its callers does, so `any` may lead back to itself. */
  | { readonly kind: 'all' | 'any'; readonly parts: Condition[] }
  | { readonly kind: 'not'; readonly part: Condition }
  | { readonly kind: 'unknown' };

export const UNKNOWN: Condition = { kind: 'unknown' };

export const all = (...parts: Condition[]): Condition => ({ kind: 'all', parts });
export const any = (...parts: Condition[]): Condition => ({ kind: 'any', parts });
export const not = (part: Condition): Condition => ({ kind: 'not', part });

/** Something that is, or would have to be, true or false. */
export interface Fact {
  readonly about: OfValue | OfApi;
  readonly holds: boolean;
}

export interface World {
  valueAt(path: readonly string[]): unknown;
  readonly apis: readonly string[];
  /** @default every file */
  readonly file?: string;
  /** The path of a value that is taken to be unknown. */
  readonly open?: string;
}

/** Conditions under the values and APIs of one release. */
export class Judge {
  private readonly verdicts = new Map<Condition, boolean | undefined>();
  /** The results of `obstacles`, for false and for true. */
  private readonly ways = [false, true].map(() => new Map<Condition, Fact[] | undefined>());

  constructor(private readonly world: World) {}

  /** Undefined if only helm can tell. */
  holds(condition: Condition): boolean | undefined {
    if (!this.verdicts.has(condition)) this.verdicts.set(condition, false).set(condition, this.decide(condition));
    return this.verdicts.get(condition);
  }

  /** The fewest changes that would give a condition the chance to be `wanted`. Undefined if none would. */
  obstacles(condition: Condition, wanted = true, path: readonly Condition[] = []): Fact[] | undefined {
    if (this.holds(condition) !== !wanted) return [];
    if (condition.kind === 'value' || condition.kind === 'api') return [{ about: condition, holds: wanted }];
    if (condition.kind === 'not') return this.obstacles(condition.part, !wanted, path);
    if (!('parts' in condition) || path.includes(condition)) return undefined;
    const known = this.ways[Number(wanted)];
    if (known.has(condition)) return known.get(condition);
    const ofParts = condition.parts.map((part) => this.obstacles(part, wanted, [...path, condition]));
    const possible = ofParts.filter((facts) => facts !== undefined);
    const needsEvery = (condition.kind === 'all') === wanted;
    const every = possible.length === ofParts.length ? possible.flat() : undefined;
    const found = needsEvery ? every : possible.sort((a, b) => a.length - b.length)[0];
    known.set(condition, found);
    return found;
  }

  /** What a condition that is `state`, or may be, rests on. The innermost comes first. */
  grounds(condition: Condition, state = true, seen = new Set<Condition>()): Fact[] {
    if (this.holds(condition) === !state || seen.has(condition)) return [];
    seen.add(condition);
    if (condition.kind === 'value' || condition.kind === 'api') return [{ about: condition, holds: state }];
    if (condition.kind === 'not') return this.grounds(condition.part, !state, seen);
    return 'parts' in condition ? condition.parts.toReversed().flatMap((part) => this.grounds(part, state, seen)) : [];
  }

  private decide(condition: Condition): boolean | undefined {
    const { world } = this;
    switch (condition.kind) {
      case 'value': {
        if (String(condition.path) === world.open) return undefined;
        const value = world.valueAt(condition.path);
        return condition.equals === undefined ? isTrue(value) : String(value) === condition.equals;
      }
      case 'api':
        return world.apis.includes(condition.api);
      case 'file':
        return (world.file ?? condition.file) === condition.file;
      case 'not': {
        const inner = this.holds(condition.part);
        return inner === undefined ? undefined : !inner;
      }
      case 'unknown':
        return undefined;
      default: {
        const decisive = condition.kind === 'any';
        if (condition.parts.some((part) => this.holds(part) === decisive)) return decisive;
        return condition.parts.some((part) => this.holds(part) === undefined) ? undefined : !decisive;
      }
    }
  }
}

function isTrue(value: unknown): boolean {
  return Array.isArray(value) || isRecord(value) ? Object.keys(value).length > 0 : Boolean(value);
}
