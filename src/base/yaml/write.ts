// js-yaml decides how each scalar is written. The block layout around them is written here, which is several times
// faster than its general one.

import { dump } from 'js-yaml';
import { compareText, type Data } from '../data';
import { remember } from '../remember';
import { WRITE_SCHEMA } from './scalars';

/** Keys that a reader looks for first. All others follow in alphabetical order, whoever made the object. */
const LEADING = new Map(['apiVersion', 'kind', 'metadata', 'name', 'namespace'].map((key, index) => [key, index - 5]));
/** Most strings are such words, which need no quotes unless they are read as another type. */
const WORD = /^[A-Za-z/](?:[\w./:=,@-]{0,200}[\w./-])?$/;
/** Other scalars repeat often, and js-yaml takes long to start on each. */
const MAX_REMEMBERED = 10_000;
const scalars = new Map<unknown, string>();

/** One document that kubectl and helm read back as `value`: no folding, no anchors, quotes only where needed. */
export function toYaml(value: unknown): string {
  return isCollection(value) ? (blockOf(value, '', '') ?? emptyOf(value)) : scalarOf(value ?? null, '');
}

/** `lead` starts the first line in place of `indent`. Undefined for an empty collection. */
function blockOf(collection: object, indent: string, lead: string): string | undefined {
  const inner = `${indent}  `;
  let text = '';
  if (Array.isArray(collection)) {
    for (const item of collection as unknown[]) {
      const start = `${text ? indent : lead}- `;
      text += isCollection(item)
        ? (blockOf(item, inner, start) ?? start + emptyOf(item))
        : start + scalarOf(item ?? null, indent);
    }
  } else {
    for (const key of Object.keys(collection).sort(compareKeys)) {
      const item = (collection as Data)[key];
      if (item === undefined) continue;
      const start = (text ? indent : lead) + keyOf(key, indent);
      text += isCollection(item)
        ? (blockOf(item, inner, `${start}\n${inner}`) ?? `${start} ${emptyOf(item)}`)
        : `${start} ${scalarOf(item, indent)}`;
    }
  }
  return text || undefined;
}

function isCollection(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function emptyOf(collection: object): string {
  return Array.isArray(collection) ? '[]\n' : '{}\n';
}

function compareKeys(a: string, b: string): number {
  return (LEADING.get(a) ?? 0) - (LEADING.get(b) ?? 0) || compareText(a, b);
}

function isPlainWord(text: string): boolean {
  return WORD.test(text) && (text.length > 5 || WRITE_SCHEMA.resolveImplicitScalarTag(text).value === text);
}

/** With its colon. */
function keyOf(key: string, indent: string): string {
  return isPlainWord(key) ? `${key}:` : indented(dumped({ [key]: 0 }), indent).slice(0, -' 0\n'.length);
}

/** With its line end. */
function scalarOf(value: unknown, indent: string): string {
  const isPlain =
    typeof value === 'string' ? isPlainWord(value) : typeof value === 'boolean' || Number.isSafeInteger(value);
  if (isPlain) return `${value}\n`;
  if (scalars.size > MAX_REMEMBERED) scalars.clear();
  return indented(
    remember(scalars, value, () => dumped([value]).slice('- '.length)),
    indent,
  );
}

function dumped(holder: object): string {
  // An end marker follows text that ends in blank lines. The next line, or the end of the file, does as well.
  return dump(holder, { schema: WRITE_SCHEMA, lineWidth: -1, quoteStyle: 'double' }).replace(/\n\.\.\.\n$/, '\n');
}

/** All lines but the first. */
function indented(text: string, indent: string): string {
  return text.replace(/\n(?=[^\n])/g, `\n${indent}`);
}
