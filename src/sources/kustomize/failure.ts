// What kustomize said, in terms of the user's files.

import { relative } from 'node:path';
import { getPath } from '../../base/data';
import { ArgosmithError, type Finding, type Place } from '../../base/errors/finding';
import { parseYaml } from '../../base/yaml/read';
import type { Spot } from './spots';
import { placeOfStage, type Stage } from './stage';

const MAX_MESSAGE = 500;
/** The layers that an error passed through on its way out. */
const WRAPPERS =
  /^(?:Error|error|accumulating (?:resources|components)|accumulateDirectory|couldn't make target for path '[^']*'|recursed (?:accumulation|merging) (?:of|from) path '[^']*'|invalid Kustomization|json): "?/;

export function explainFailure(stderr: string, stages: readonly Stage[]): Omit<Finding, 'severity'> {
  const whole = stderr.slice(Math.max(0, stderr.search(/^error: /im))).trim();
  const ids = whole.match(/\bk[\da-f]{10}\b/g) ?? [];
  const stage = stages.find(({ id }) => id === ids.at(-1)) ?? stages[0];
  const named = (whole.match(/\bf\d+\.file\b/g) ?? []).map((name) => stage.files.get(name)).at(-1);
  const syntax = named && Buffer.isBuffer(named.content) && syntaxError(named.content, named.spot);
  if (syntax) return syntax;

  // kustomize first tries each folder as a file, and reports that too.
  let cause = whole.replace(/accumulation err='.*?(?:must resolve to a file|is a directory|not a directory)': /g, '');
  while (WRAPPERS.test(cause)) cause = cause.replace(WRAPPERS, '');
  const message = withoutContent(cause)
    .replace(/[^\s'"[]*\b(k[\da-f]{10})\b(?:\/(f\d+[./][^\s'":\]]+))?|\bf\d+[./][^\s'":\]]+/g, (text, id, inner) => {
      const owner = id ? stages.find((candidate) => candidate.id === id) : stage;
      const spot = id && !inner ? owner?.folder : owner?.files.get(inner ?? text)?.spot;
      return spot ? nameOf(spot) : text;
    })
    .replace(/\s+/g, ' ')
    .slice(0, MAX_MESSAGE);
  return {
    place: named ? { file: named.spot.name } : placeOfField(cause, stage),
    message: `kustomize: ${message}`,
    fix: 'correct the kustomization, or the file that it names',
  };
}

/** kustomize quotes whole objects, patches, literals and lines, any of which may hold a secret. */
function withoutContent(message: string): string {
  return message
    .replace(
      /(invalid (?:literal source|utf8 bytes)|literal sources|illegally repeats)\b(?: \[.*?\](?=:))?(.*)/s,
      (_all, start: string, rest: string) => (start === 'illegally repeats' ? start + rest : `${start} (not shown)`),
    )
    .replace(/"[^]*" is not a valid key name/, 'a line has no valid key name')
    .replace(/(\{[^]*\}|map\[[^]*\]|\[patch: [^]*\]|"(?:[^"\\]|\\.)*\\n(?:[^"\\]|\\.)*")/g, '(not shown)')
    .replace(/`[^`]*`(?= into)/g, '(not shown)')
    .replace(/\n[^]*/, '');
}

/** Our own reader gives the line and a fix. */
function syntaxError(content: Buffer, { name }: Spot): Finding | undefined {
  try {
    parseYaml(content.toString(), name);
    return undefined;
  } catch (error) {
    if (error instanceof ArgosmithError) return error.findings[0];
    throw error;
  }
}

function placeOfField(cause: string, stage: Stage): Place {
  const field = /unknown field "(\w+)"/.exec(cause)?.[1] ?? '';
  return getPath(stage.source.value, [field]) === undefined ? placeOfStage(stage) : stage.source.locate([field]);
}

function nameOf({ isLocal, name }: Spot): string {
  return isLocal ? relative('.', name) || '.' : name;
}
