import * as v from 'valibot';
import { freeForm, text } from '../props/common';
import { props } from '../props/parse';

export const localChart = props({ path: text });
export const remoteChart = props({ repo: text, name: text, version: text });
export const chartSource = v.union([localChart, remoteChart]);
export type ChartSource = v.InferOutput<typeof chartSource>;

/** The props through which a chart takes Helm values. */
export const valuesEntries = {
  values: v.optional(freeForm),
};
export const valuesProps = props(valuesEntries);
export type ValuesProps = v.InferOutput<typeof valuesProps>;
