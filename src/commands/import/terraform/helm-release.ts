// A helm_release of provider 2 or 3, with its values merged as the provider merges them.

import { existsSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { deepMerge, getPath, type Data } from '../../../base/data';
import { toJsonText } from '../../../base/json';
import { parseYaml } from '../../../base/yaml/read';
import { hintOf } from '../../../checks/leaks/recognize';
import type { ChartSource } from '../../../model/release';
import { ARGOCD_CHART } from '../../../model/versions';
import { assign, parseSet, type Assignment } from '../../../sources/helm/set';
import { pathWithin, withoutCredentials } from '../../init/git';
import type { Code } from '../../init/source';
import { Marked, explainMarks, markAll, textOf, withMarks } from '../marks';
import { scrub } from '../scrub';
import { Unconvertible } from '../unconvertible';
import type { Context, Release } from './model';
import { block, listOf } from './terraform-json';

/** What stands for a `set_sensitive` value in `metadata.values`. */
const CLOAK = '(sensitive value)';
const BCRYPT = /^\$2[aby]\$\d\d\$[./A-Za-z\d]{53}$/;

/** A project has one ArgoCd, so `mayBeArgoCd` is false once there is one. */
export function releaseOf(context: Context, mayBeArgoCd: boolean): Release {
  const { resource, warn } = context;
  const { values: given } = resource;
  if (given.set_wo_revision)
    throw new Unconvertible('set_wo is write-only, so Terraform does not hold all of its values');
  if (block(given.postrender).binary_path)
    throw new Unconvertible('a postrender program changes its objects; use HelmRelease with patch()');
  if (given.disable_webhooks)
    warn("disable_webhooks has no counterpart: the chart's install hooks will run", 'turn them off in its values');

  const [name, namespace] = [textOf(given.name), textOf(given.namespace) || 'default'];
  const { chart: installed, version: resolved } = block(given.metadata);
  const version = textOf(resolved) || textOf(given.version);
  const chart = chartOf(context, version);
  const isArgoCdChart = (textOf(installed) || posix.basename(textOf(given.chart))) === ARGOCD_CHART.name;
  const isArgoCd = isArgoCdChart && mayBeArgoCd && !/^v?[0-6]\./.test(version);
  if (isArgoCdChart && !isArgoCd)
    warn(
      'this is a plain HelmRelease, since a project has one ArgoCd, of chart 7.0 or later',
      'to make it that one, upgrade it or import it on its own',
    );

  const { values, integers } = mergedValues(context);
  const adminPasswordHash = isArgoCd ? takePasswordHash(values, namespace, context) : undefined;
  return {
    resource,
    name,
    namespace,
    chart,
    isArgoCd,
    skipCrds: given.skip_crds === true,
    values: scrub(values, `${namespace}/${name}`, context).data,
    integers,
    adminPasswordHash,
  };
}

function mergedValues(context: Context): Pick<Release, 'values' | 'integers'> {
  const { address, values: given, sensitive } = context.resource;
  const reused = given.reuse_values ? [block(given.metadata).values] : [];
  const layers = [...reused, ...listOf(withMarks(given.values, getPath(sensitive, ['values'])))].flatMap((text) =>
    parseYaml(textOf(text), address, { duplicateKeys: true })
      .slice(0, 1)
      .map(({ value }) => block(text instanceof Marked ? markAll(value, false) : value)),
  );
  const values = deepMerge(...layers);
  const integers = new Map<string, Release['integers'][number]>();
  for (const { path, value } of assignments(context)) {
    integers.delete(toJsonText(path));
    const isPlainInteger =
      typeof value === 'bigint' && typeof path.at(-1) === 'string' && hintOf(String(path.at(-1))) !== 'secret';
    if (isPlainInteger) integers.set(toJsonText(path), { path, value });
    if (!isPlainInteger || getPath(values, path) !== undefined)
      assign(values, { path, value: isPlainInteger ? undefined : value });
  }
  if (reused.length > 0 && toJsonText(values).includes(CLOAK))
    throw new Unconvertible('it reuses a sensitive value that Terraform no longer holds');
  return { values, integers: [...integers.values()] };
}

/** The provider applies `set`, then `set_list`, then `set_sensitive`. */
function assignments({ resource: { address, values, sensitive } }: Context): Assignment[] {
  return ['set', 'set_list', 'set_sensitive'].flatMap((attribute) =>
    listOf(withMarks(values[attribute], getPath(sensitive, [attribute])))
      .map(block)
      .flatMap((entry) => {
        const [name, type] = [textOf(entry.name), textOf(entry.type)];
        const value =
          attribute === 'set_list'
            ? `{${listOf(entry.value).map(textOf).filter(Boolean).join(',')}}`
            : textOf(entry.value);
        const marked = [entry.value].flat().find((item) => item instanceof Marked);
        const isCertain = attribute === 'set_sensitive' || Boolean(marked?.mark.isCertain);
        // The provider's `literal` is not helm's: it reads the value as YAML, under the name as one top-level key.
        const made =
          type === 'literal'
            ? [{ path: [name], value: parseYaml(value, address)[0]?.value ?? null }]
            : parseSet({ name, value, type: type === 'string' ? type : 'auto' });
        if (isCertain && made.length > 1)
          throw new Unconvertible('a comma splits one of its sensitive values into further keys');
        return made.map((assignment) =>
          isCertain || marked ? { ...assignment, value: markAll(assignment.value, isCertain) } : assignment,
        );
      }),
  );
}

/**
 * As a prop, the hash leaves the password's time in the cluster alone. Among the values, it would have the chart write
 * the present.
 */
function takePasswordHash(values: Data, namespace: string, { stash }: Context): Code | undefined {
  const secret = block(getPath(values, ['configs', 'secret']));
  const hash = secret.argocdServerAdminPassword;
  if (!BCRYPT.test(textOf(hash))) return undefined;
  explainMarks(hash);
  for (const key of ['argocdServerAdminPassword', 'argocdServerAdminPasswordMtime']) delete secret[key];
  if (Object.keys(secret).length === 0) delete block(values.configs).secret;
  if (Object.keys(block(values.configs)).length === 0) delete values.configs;
  return stash.keep(textOf(hash), `${namespace}/imported-admin-password-hash`);
}

function chartOf({ resource: { values }, warn }: Context, version: string): ChartSource {
  const [repository, chart] = [textOf(values.repository), textOf(values.chart).trim()];
  const isUrl = (text: string): boolean => /^[a-z][a-z\d+]*:\/\//.test(text);
  if (isUrl(repository) || chart.startsWith('oci://')) {
    const full = isUrl(chart) ? chart : `${repository.replace(/\/$/, '')}/${chart}`;
    const [, repo, name, tag] = /^([^]*)\/([^/:@]*)(?::([^/@]+))?[^/]*$/.exec(full) ?? [];
    if (
      values.repository_password ||
      values.repository_cert_file ||
      values.repository_ca_file ||
      withoutCredentials(repo) !== repo
    ) {
      warn("the repository's credentials are not imported", 'give them to `helm repo add` or `helm registry login`');
    }
    if (!version && !tag)
      warn('the plan does not say which version of the chart it installs', "replace '*' in main.ts");
    return { repo: withoutCredentials(repo), name, version: version || tag || '*' };
  }
  const given = isUrl(chart) ? `charts/${posix.basename(chart.replace(/[?#].*/, ''))}` : posix.join(repository, chart);
  const path = pathWithin(resolve(), resolve(given)) || given;
  const orRemote = 'or give `chart` in main.ts as { repo, name, version }';
  if (!existsSync(path))
    warn(
      'its chart is not in this folder, and Terraform holds no URL of a repository for it',
      `put the chart at ${path}, ${orRemote}`,
    );
  else if (/^(\.terraform|\.\.|)\//.test(path))
    warn('its chart is at a path that a clone of this project may lack', `copy ${path} into the project, ${orRemote}`);
  return { path };
}
