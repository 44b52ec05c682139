// Shapes as TypeScript.

import { remember } from '../../base/remember';
import { isAny, literalOf, type Field, type MapShape, type Shape } from './shape';

export interface Style {
  /** The type of something that is not described. */
  readonly anything: string;
  leavesOf(leaves: readonly string[]): readonly string[];
  /** Helm's values: no key is required, and `null` removes any. */
  readonly isPartial: boolean;
}

const MAX_COMMENT_LINES = 30;
const MAX_DEFAULT_LENGTH = 120;

/** Collects one interface for each distinct map, under the shortest name that any of its places suggests. */
export class TypePrinter {
  /** By body. Until their names are settled, interfaces appear in text as their index between two NULs. */
  private readonly interfaces = new Map<string, { readonly index: number; name: string }>();
  private readonly references = new Map<MapShape, string>();

  constructor(private readonly style: Style) {}

  typeOf(shape: Shape, name: string): string {
    return this.membersOf(shape, name).join(' | ') || 'never';
  }

  bodyOf({ fields, rest }: MapShape, name: string): string {
    const members = (shape: Shape, key: string): string[] => {
      const types = this.membersOf(shape, name + pascalCase(key));
      return this.style.isPartial && !isAny(shape) ? [...new Set([...types, 'null'])] : types;
    };
    const lines = [...fields].map(([key, field]) => {
      const mark = field.isRequired && !this.style.isPartial ? '' : '?';
      const type = members(field.shape, key).join(' | ') || 'never';
      const spelled = /^[A-Za-z_$][\w$]*$/.test(key) ? key : literalOf(key);
      return `${commentOf(field)}  readonly ${spelled}${mark}: ${type};\n`;
    });
    if (rest) {
      // TypeScript has the type of other keys cover the named ones too.
      const named = [...fields].flatMap(([key, { shape }]) => members(shape, key));
      const types = new Set([...members(rest, 'entry'), ...named, 'undefined']);
      const { anything } = this.style;
      lines.push(`  readonly [key: string]: ${types.has(anything) ? anything : [...types].join(' | ')};\n`);
    }
    // Unlike `unknown`, `any` lets in objects whose type is an interface, but lists too.
    if (isAny(rest) && this.style.anything === 'any') lines.push('  readonly [Symbol.iterator]?: never;\n');
    return `{\n${lines.join('')}}`;
  }

  /** `text` with the names filled in, and then the interfaces. None of them gets a name in `taken`. */
  finish(text: string, taken: readonly string[]): string {
    const used = new Set(['Readonly', 'Record', ...taken]);
    const names = [...this.interfaces.values()].map(({ name }) => {
      let free = name;
      for (let count = 2; used.has(free); count++) free = `${name}${count}`;
      used.add(free);
      return free;
    });
    const declarations = [...this.interfaces].map(([body, { index }]) => `export interface ${names[index]} ${body}\n`);
    const parts = [text, ...declarations].join('\n').split('\0');
    return parts.map((part, index) => (index % 2 === 0 ? part : names[Number(part)])).join('');
  }

  private membersOf(shape: Shape, name: string): string[] {
    if (isAny(shape)) return [this.style.anything];
    const item = shape.items && this.typeOf(shape.items, name);
    return [
      ...this.style.leavesOf(shape.leaves),
      ...(item ? [`readonly ${/^readonly | \| /.test(item) ? `(${item})` : item}[]`] : []),
      ...(shape.map ? [this.mapOf(shape.map, name)] : []),
    ];
  }

  private mapOf(map: MapShape, place: string): string {
    const { fields, rest, title } = map;
    const isFreeForm = fields.size === 0 && isAny(rest);
    const name = isFreeForm ? 'FreeForm' : title ? pascalCase(title) : place;
    if (fields.size === 0 && !(isFreeForm && this.style.isPartial)) {
      const absent = rest && this.style.isPartial ? ' | null | undefined' : '';
      return `Readonly<Record<string, ${rest ? this.typeOf(rest, place) : 'never'}${absent}>>`;
    }
    return remember(this.references, map, () => {
      const known = remember(this.interfaces, this.bodyOf(map, name), () => ({ index: this.interfaces.size, name }));
      if (name.length < known.name.length) known.name = name;
      return `\0${known.index}\0`;
    });
  }
}

export function pascalCase(text: string): string {
  return (text.match(/[A-Za-z\d]+/g) ?? []).map((word) => word[0].toUpperCase() + word.slice(1)).join('');
}

/** Upstream's text can neither end the comment nor add a tag to it. */
export function commentOf(
  { comment = '', default: fallback }: Pick<Field, 'comment' | 'default'>,
  indent = '  ',
): string {
  const json = JSON.stringify(fallback, (_key, value: unknown) => (typeof value === 'bigint' ? Number(value) : value));
  const inert = (text: string): string =>
    text
      .replace(/\*\//g, '*\\/')
      .replace(/(^|[\s{])@/g, '$1\\@')
      .replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')
      .trimEnd();
  const lines = [
    ...(comment.trim() ? comment.trim().split(/\r?\n/).slice(0, MAX_COMMENT_LINES).map(inert) : []),
    ...(json && json.length <= MAX_DEFAULT_LENGTH ? [`@default ${inert(json)}`] : []),
  ];
  if (lines.length <= 1) return lines.map((line) => `${indent}/** ${line} */\n`).join('');
  return ['/**', ...lines.map((line) => ` * ${line}`.trimEnd()), ' */'].map((line) => `${indent}${line}\n`).join('');
}
