import { EVENT_ID, SCALAR_STYLE, YAMLException, constructFromEvents, parseEvents, type Event } from 'js-yaml';
import type { FieldPath } from '../data';
import { InputError, type Place } from '../errors/finding';
import { MAX_ALIAS_BYTES, MAX_DEPTH, inspectEvents, type AliasBudget } from './events';
import { explain } from './explain';
import { lineFinder } from './lines';
import { READ_SCHEMA } from './scalars';

export interface YamlDocument {
  readonly value: unknown;
  /** The file and line of a field, or of the document. */
  locate(path?: FieldPath): Place;
}

/** The text of one document. */
export interface YamlChunk {
  readonly text: string;
  readonly firstLine: number;
}

export interface ReadOptions {
  /** The last of two equal keys wins, as in helm. For text that the user cannot fix. */
  readonly duplicateKeys?: boolean;
}

const MAX_REINDENTS = 200;

/** Reads every non-empty document with the meaning that kubectl gives it. Errors never quote the text. */
export function parseYaml(text: string, file: string, options: ReadOptions = {}): YamlDocument[] {
  const budget = { left: MAX_ALIAS_BYTES };
  return splitDocuments(text).flatMap((chunk) => parseChunk(chunk, file, options, budget));
}

/** Reads text that holds at most one document, such as a values file. Gives undefined for none. */
export function parseSingleYaml(text: string, file: string): YamlDocument | undefined {
  const [first, second] = parseYaml(text, file);
  if (second)
    throw new InputError({
      place: second.locate(),
      message: 'a second document starts here, but only one is expected',
      fix: 'merge them into one',
    });
  return first;
}

/** Cuts at `---` lines, as kubectl does before it parses. */
export function splitDocuments(text: string): YamlChunk[] {
  const starts = [0, ...Array.from(text.matchAll(/\n(?=\uFEFF?---(?:\s|$))/g), ({ index }) => index + 1)];
  let firstLine = 1;
  return starts.map((start, index) => {
    const part = text.slice(start, starts[index + 1]);
    // Files joined with `cat` keep their byte order marks.
    const chunk = { text: part.replace(/^\uFEFF?(---[^\n]*\n)?\uFEFF?/, '$1'), firstLine };
    firstLine += countLines(part);
    return chunk;
  });
}

export function parseChunk(
  chunk: YamlChunk,
  file: string,
  options: ReadOptions = {},
  budget: AliasBudget = { left: MAX_ALIAS_BYTES },
): YamlDocument[] {
  // Lines are needed only to report, so the text is parsed again then, and no events are kept.
  let lineOf: ReturnType<typeof lineFinder> | undefined;
  const locate = (path: FieldPath = []): Place => ({
    file,
    line: chunk.firstLine + (lineOf ??= lineFinder(...parseLikeKubectl(chunk.text)))(path),
  });
  try {
    const [events, source] = parseLikeKubectl(chunk.text);
    inspectEvents(events, source, budget);
    const values = constructFromEvents(events, {
      source,
      schema: READ_SCHEMA,
      json: options.duplicateKeys,
      maxTotalMergeKeys: -1,
    });
    return values.filter((value) => value !== null).map((value) => ({ value, locate }));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const line = error.mark?.line ?? 0;
    throw new InputError({ place: { file, line: chunk.firstLine + line }, ...explain(error.reason, chunk.text) });
  }
}

/** Inside brackets, a colon before `,`, `]` or `}` belongs to the text for kubectl, and ends a key for js-yaml. */
function parseLikeKubectl(text: string): [events: Event[], source: string] {
  const [events, source] = parse(text);
  if (!/:[,\]}]/.test(source)) return [events, source];
  const colon = /[ \t]*:(?=[,\]}])/y;
  let [quoted, done] = ['', 0];
  for (const event of events) {
    if (event.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN || event.valueStart < 0) continue;
    colon.lastIndex = event.valueEnd;
    if (!colon.test(source)) continue;
    const word = source.slice(event.valueStart, colon.lastIndex);
    quoted += `${source.slice(done, event.valueStart)}'${word.replaceAll("'", "''")}'`;
    done = colon.lastIndex;
  }
  return done === 0 ? [events, source] : parse(quoted + source.slice(done));
}

/**
 * kubectl takes lines inside brackets or quotes at any indentation, and charts rely on that; js-yaml does not.
 * Leading spaces mean nothing there, so such a line is indented and the text read again.
 */
function parse(text: string): [events: Event[], source: string] {
  let source = text;
  let firstFailure: YAMLException | undefined;
  const attempts = Math.min(MAX_REINDENTS, 2e7 / text.length);
  for (let attempt = 0; ; attempt++) {
    try {
      return [parseEvents(source, { maxDepth: MAX_DEPTH }), source];
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      firstFailure ??= error;
      if (error.reason !== 'deficient indentation' || !error.mark || attempt >= attempts) throw firstFailure;
      const lineStart = source.lastIndexOf('\n', error.mark.position - 1) + 1;
      source = source.slice(0, lineStart) + ' '.repeat(80) + source.slice(lineStart);
    }
  }
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}
