// The templates of an ApplicationSet. helm fills in Go's, since it has the same engine and functions as Argo CD.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { devNull, tmpdir } from 'node:os';
import { join } from 'node:path';
import { getPath, isRecord, type Data } from '../../../base/data';
import { toJsonText } from '../../../base/json';
import { findProgram, runProgram } from '../../../base/programs';
import { Unconvertible } from '../unconvertible';

export const FROM_CLUSTER = 'import from `kubectl get`, which has the Applications that it made';

/** One copy of the template for each set of parameters, with every key and text filled in. */
export function fillIn<T>(template: T, parameterSets: readonly Data[], isGo: boolean): T[] {
  const texts = new Set<string>();
  mapTexts(template, (text) => (text.includes('{{') && texts.add(text), text));
  const list = [...texts];
  const results =
    isGo && list.length > 0 && parameterSets.length > 0
      ? withHelm(list, parameterSets)
      : parameterSets.map((parameters) => list.map((text) => substitute(text, parameters)));
  return results.map((filled) => mapTexts(template, (text) => filled[list.indexOf(text)] ?? text) as T);
}

/** As Argo CD's `normalize`. */
export function normalized(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^-a-z0-9.]/g, '-')
    .slice(0, 253)
    .replace(/^[-.]+|[-.]+$/g, '');
}

/** In the older syntax, a name that is no parameter stays as it is. */
function substitute(text: string, parameters: Data): string {
  return text.replace(/\{\{(.*?)\}\}/gs, (whole, name: string) => String(getPath(parameters, [name.trim()]) ?? whole));
}

const NORMALIZE = `{{ define "normalize" }}
{{- regexReplaceAll "^[-.]+|[-.]+$" (regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253) "" }}{{ end }}`;
const MAIN = `{{- $results := list }}
{{- range $parameters := .Values.parameterSets }}
{{- $texts := list }}
{{- range until (int $.Values.count) }}{{ $texts = append $texts (include (print "text" .) $parameters) }}{{ end }}
{{- $results = append $results $texts }}
{{- end }}
results: {{ toJson $results | b64enc }}
`;

function withHelm(texts: readonly string[], parameterSets: readonly Data[]): string[][] {
  const file = findProgram('helm');
  if (!file) throw new Unconvertible(`its Go templates need helm; install that, or ${FROM_CLUSTER}`);
  const definitions = texts.map((text, index) => {
    const own = text.replace(/\{\{.*?\}\}/gs, (action) =>
      action.replace(/(?<![.\w"])normalize\b/g, 'include "normalize"'),
    );
    return `{{ define "text${index}" }}${own}{{ end }}`;
  });
  const chart = mkdtempSync(join(tmpdir(), 'argosmith-'));
  try {
    mkdirSync(join(chart, 'templates'));
    writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: set\nversion: 1.0.0\n');
    writeFileSync(join(chart, 'templates/_texts.tpl'), [NORMALIZE, ...definitions].join('\n'));
    writeFileSync(join(chart, 'templates/main.yaml'), MAIN);
    const { stdout, stderr } = runProgram({
      file,
      args: ['template', chart, '--values=-'],
      input: toJsonText({ count: texts.length, parameterSets }),
      env: { ...process.env, KUBECONFIG: devNull },
    });
    const results = /^results: (\S+)$/m.exec(stdout.toString())?.[1];
    if (results) return JSON.parse(Buffer.from(results, 'base64').toString()) as string[][];
    const cause = /function "\w+" not defined/.exec(stderr)?.[0];
    throw new Unconvertible(`its templates cannot be filled in here${cause ? ` (${cause})` : ''}; ${FROM_CLUSTER}`);
  } finally {
    rmSync(chart, { recursive: true, force: true });
  }
}

function mapTexts(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [change(key), mapTexts(item, change)]));
}
