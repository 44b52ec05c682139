// What an expression of a template may stand for, and how Helm's functions pass that on.

import { readsBelow, type Reads } from './reads';

/** A dict or list that a template made. Items, and entries with computed names, are under `undefined`. */
export class Container {
  readonly entries = new Map<string | undefined, Flow>();

  /** It grows with each change. */
  get size(): number {
    let size = 0;
    for (const flow of this.entries.values()) size += flow.length;
    return size;
  }

  add(key: string | undefined, flow: Flow): this {
    this.entries.set(key, union(this.entries.get(key) ?? [], flow));
    return this;
  }
}

/** Text that is not known. It holds no values, but may name any key. */
const UNKNOWN = null;

/** Each thing that an expression may be: a key of the values, a container, or literal text. */
export type Flow = readonly (Reads | Container | string | typeof UNKNOWN)[];

export const COMPUTED: Flow = [UNKNOWN];

export function union(...flows: readonly Flow[]): Flow {
  return flows.length === 1 && flows[0].length < 2 ? flows[0] : [...new Set(([] as Flow).concat(...flows))];
}

export function isReads(item: Flow[number] | undefined): item is Reads {
  return typeof item === 'object' && item !== UNKNOWN && !(item instanceof Container);
}

/** The texts that a flow may be, with undefined for any that is not a literal. */
export function namesIn(flow: Flow = []): (string | undefined)[] {
  return flow.length === 0
    ? [undefined]
    : [...new Set(flow.map((item) => (typeof item === 'string' ? item : undefined)))];
}

/** One key of a flow, or any key. */
export function pick(flow: Flow, key: string | undefined): Flow {
  return union(
    ...flow.map((item): Flow => {
      if (typeof item === 'string' || item === UNKNOWN) return COMPUTED;
      if (!(item instanceof Container)) return [readsBelow(item, key)];
      return key === undefined
        ? [...item.entries.values()].flat()
        : union(item.entries.get(key) ?? [], item.entries.get(undefined) ?? []);
    }),
  );
}

/** Notes that all of a flow may reach the output. */
export function consume(flow: Flow, seen = new Set<Container>()): Flow {
  for (const item of flow) {
    if (!(item instanceof Container)) {
      if (isReads(item)) item.isWhole = true;
    } else if (!seen.has(item)) {
      consume([...item.entries.values()].flat(), seen.add(item));
    }
  }
  return COMPUTED;
}

function descend(flow: Flow = [], keys: readonly Flow[]): Flow {
  return keys.reduce((parent, key) => union(...namesIn(key).map((name) => pick(parent, name))), flow);
}

function listOf(...flows: readonly Flow[]): Flow {
  return [new Container().add(undefined, union(...flows))];
}

function containerOf(pairs: readonly (readonly [Flow, Flow])[]): Flow {
  const container = new Container();
  for (const [key, value] of pairs) for (const name of namesIn(key)) container.add(name, value);
  return [container];
}

type Rule = (args: readonly Flow[]) => Flow;

function marking(mark: 'isCounted' | 'isInspected'): Rule {
  return (args) => {
    for (const reads of args.flat().filter(isReads)) reads[mark] = true;
    return COMPUTED;
  };
}

/** A method with arguments. Those of `.Values` take a path with dots, and any other may print what it gets. */
export function applyMethod(name: string | undefined, receiver: Flow, args: readonly Flow[]): Flow {
  if (name !== 'Table' && name !== 'PathValue') return consume(args.flat());
  const follow = (path: string | undefined): Flow =>
    path === undefined ? consume(receiver) : path.split('.').reduce(pick, receiver);
  return union(...namesIn(args[0]).map(follow));
}

const RULES = new Map<string, Rule>(
  Object.entries<Rule>({
    'default coalesce and or deepCopy merge mergeOverwrite concat compact uniq reverse rest initial': (args) =>
      union(...args),
    'omit unset without slice': ([first = []]) => first,
    required: (args) => args[1] ?? [],
    ternary: (args) => union(...args.slice(0, 2)),
    'not empty eq ne lt le gt ge': () => COMPUTED,
    len: marking('isCounted'),
    'kindIs kindOf typeIs typeIsLike typeOf': marking('isInspected'),
    'index get hasKey': ([first, ...keys]) => descend(first, keys),
    dig: (args) => union(descend(args.at(-1), args.slice(0, -2)), args.at(-2) ?? []),
    pluck: ([key = [], ...maps]) => listOf(descend(union(...maps), [key])),
    pick: ([first, ...keys]) => containerOf(keys.map((key) => [key, descend(first, [key])])),
    'first last': ([list = []]) => pick(list, undefined),
    'keys values': (args) => listOf(pick(union(...args), undefined)),
    'list tuple': (args) => listOf(...args),
    'append push prepend': ([list = [], item = []]) => union(list, listOf(item)),
    dict: (args) =>
      containerOf(args.flatMap((key, index) => (index % 2 === 0 ? [[key, args[index + 1] ?? []] as const] : []))),
    // Other names for the same dict see the change, and we cannot follow them all.
    set: ([target = [], key, value = []]) => {
      consume(value);
      for (const item of target) if (item instanceof Container) for (const name of namesIn(key)) item.add(name, value);
      return target;
    },
  }).flatMap(([names, rule]) => names.split(' ').map((name) => [name, rule] as const)),
);

/** `mustMerge` is `merge` but for how it fails. */
export function plainName(name: string): string {
  return name.replace(/^must(.)/, (_all, initial: string) => initial.toLowerCase());
}

/** The result of a function. One without a rule may print its arguments. */
export function applyFunction(name: string, args: readonly Flow[]): Flow {
  return RULES.get(plainName(name))?.(args) ?? consume(args.flat());
}
