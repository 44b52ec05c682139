// What to tell the user when helm refuses a chart.

import { mapLeaves } from '../../base/data';
import type { Job, ValueProblem } from './job';

const MAX_CAUSE_LENGTH = 700;
const SENSITIVE_KEY = /passw|token|secret|credential|key$/i;
/** A chart's own `fail`, which names an API. */
const ASKS_FOR_API = /^execution error at.*\.[a-z]+\/v\d/;

const FIXES: readonly (readonly [RegExp, string])[] = [
  [/missing in charts\/ directory/, 'give the dependency a repository in Chart.yaml, or put it into charts/'],
  [/requires kubeVersion/, "set kubernetesVersion on the app to your cluster's, or use another version of the chart"],
  [/specifications of the schema/, 'correct these values'],
  [
    /^execution error at/,
    "give the chart what it asks for, in `values`, or in the app's `apiVersions` for an API that the cluster has",
  ],
  [/unknown (flag|command)/, 'install Helm 3 or 4'],
  [/library charts/, 'use a chart that depends on it'],
  [/^parse error|Chart\.yaml|^validation/, 'correct the chart'],
];

export function explainFailure(cause: string, job: Job): ValueProblem {
  let text = cause;
  // A schema error quotes the value, and `fail` may.
  const hide = (value: string): void =>
    void (text = text.replaceAll(value, '***').replaceAll(Buffer.from(value).toString('base64'), '***'));
  for (const placeholder of job.placeholders) hide(placeholder.text);
  mapLeaves(
    job.values,
    (leaf, path) =>
      typeof leaf === 'string' &&
      leaf.trim().length >= 4 &&
      path.some((key) => SENSITIVE_KEY.test(String(key))) &&
      hide(leaf.replace(/\s+/g, ' ').trim()),
  );
  // Of a chain of includes, the end is the cause.
  if (text.length > MAX_CAUSE_LENGTH)
    text = `${text.slice(0, MAX_CAUSE_LENGTH / 2)} ... ${text.slice(-MAX_CAUSE_LENGTH / 2)}`;
  const fix =
    FIXES.find(([pattern]) => pattern.test(cause))?.[1] ??
    "check the values that this template reads against the chart's values.yaml";
  return { message: `helm cannot render the chart: ${text}`, fix, waitsForApi: ASKS_FOR_API.test(cause) };
}
