import { dump } from 'js-yaml';
import { compareText, isRecord, setKey, type Data } from '../system/data';
import { WRITE_SCHEMA } from './scalars';

/** Keys that a reader looks for first. All others follow in alphabetical order, whoever made the object. */
const LEADING = new Map(['apiVersion', 'kind', 'metadata', 'name', 'namespace'].map((key, index) => [key, index - 5]));

/** One document that kubectl and helm read back as `value`: no folding, no anchors, quotes only where needed. */
export function toYaml(value: unknown): string {
  const text = dump(ordered(value), { schema: WRITE_SCHEMA, noRefs: true, lineWidth: -1, quoteStyle: 'double' });
  // An end marker follows text that ends in blank lines. The next `---` or the end of the file does as well.
  return text.endsWith('\n...\n') ? text.slice(0, -4) : text;
}

function ordered(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(ordered);
  if (!isRecord(value)) return value;
  const copy: Data = {};
  for (const key of Object.keys(value).sort(compareKeys)) {
    if (value[key] !== undefined) setKey(copy, key, ordered(value[key]));
  }
  return copy;
}

function compareKeys(a: string, b: string): number {
  return (LEADING.get(a) ?? 0) - (LEADING.get(b) ?? 0) || compareText(a, b);
}
