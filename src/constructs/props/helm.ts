import * as v from 'valibot';
import { CHART_NAME, CHART_REPO, CHART_VERSION } from '../../model/release';
import { freeForm, objectName, secretValue, text } from './common';
import { byShape, props } from './parse';

export const localChart = props({
  /** A chart's folder, or its .tgz archive. */
  path: text,
});

export const remoteChart = props({
  /** An `https://` chart repository, or an `oci://` registry path without the chart's name. */
  repo: v.pipe(
    text,
    v.regex(CHART_REPO, 'use a URL such as https://charts.example.com or oci://registry.example.com/charts'),
    v.check(
      (url) => !/:\/\/[^/]*@/.test(url),
      'take the credentials out of the URL, which is committed, ' +
        'and give them to `helm repo add` or `helm registry login`',
    ),
  ),
  /** The chart's name in that repository. */
  name: v.pipe(text, v.regex(CHART_NAME, "use the chart's name alone, without repository or version")),
  /** A version, or a range such as `^1.2` or `*`. The lock file holds what it resolved to. */
  version: v.pipe(text, v.regex(CHART_VERSION, 'use a version such as 1.2.3, or a range such as ^1.2')),
});

export const chartSource = byShape([[localChart, 'path']], remoteChart);

export const releaseName = v.pipe(objectName, v.maxLength(53, 'use at most 53 characters, as helm demands'));

const setValue = v.union([
  v.string(),
  v.pipe(v.number(), v.finite('use a finite number')),
  v.boolean(),
  v.null(),
  secretValue,
]);

const setEntry = props({
  /** A key as in `helm --set`, such as `a.b[0].c`. `\\.` is a dot within a key. */
  name: text,
  /**
   * Text as in `helm --set`, where a comma starts the next key.
   * A list is set item by item, as by Terraform's `set_list`.
   */
  value: v.union([...setValue.options, v.array(setValue)]),
  /**
   * `auto` makes booleans, integers and null of their spellings, `string` does not, and `literal` also leaves
   * commas, braces and backslashes in the value alone.
   * @default 'auto'
   */
  type: v.optional(v.picklist(['auto', 'string', 'literal'])),
});

/** The props through which a chart takes Helm values. Of `valuesFiles`, `values` and `set`, the later wins. */
export const valuesEntries = {
  /**
   * YAML files of values. A later file wins.
   * @default none
   */
  valuesFiles: v.optional(v.array(text)),
  /**
   * `null` removes a default of the chart; `undefined` leaves it.
   * @default none
   */
  values: v.optional(freeForm),
  /**
   * Single values, as in Terraform's `helm_release`.
   * @default none
   */
  set: v.optional(v.array(setEntry)),
  /**
   * Keys that may have no effect, spelled as in the error, such as `server.ingress.hosts`.
   * Each covers the keys below it.
   * @default none
   */
  allowUnusedValues: v.optional(v.array(text)),
};
