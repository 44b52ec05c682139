// The Applications that an ApplicationSet makes from the checkout.

import { posix } from 'node:path';
import { compareText, deepMerge, isRecord, mapLeaves, type Data } from '../../../base/data';
import { readTextFile } from '../../../base/files';
import { parseYaml } from '../../../base/yaml/read';
import { matchesGlob } from '../../../checks/argocd/matching';
import { ARGO_API_VERSION, RESOURCES_FINALIZER } from '../../../model/application-spec';
import type { KubeObject } from '../../../model/object';
import { Unconvertible } from '../unconvertible';
import type { Checkout } from './checkout';
import { listAt, mapAt, mapsAt, textAt } from './model';
import { FROM_CLUSTER, fillIn, normalized } from './templates';

const MAX_APPLICATIONS = 10_000;

/** Stops for a generator whose results change without a commit to this repository: that is what a set is for. */
export function mustBeStatic(generators: readonly Data[], checkout: Checkout): void {
  for (const generator of generators) {
    const type = typeOf(generator);
    const [url, revision] = ['repoURL', 'revision'].map((field) => textAt(generator, 'git', field));
    if (type === 'matrix' || type === 'merge') mustBeStatic(mapsAt(generator, type, 'generators'), checkout);
    else if (type === 'git' && !`${url}${revision}`.includes('{{')) checkout.mustHold(url, revision);
    else if (type !== 'git' && type !== 'list')
      throw new Unconvertible(`its ${type} generator finds new Applications as it runs`);
  }
}

export function generate(set: KubeObject, checkout: Checkout): KubeObject[] {
  const spec = mapAt(set, 'spec');
  const isGo = spec.goTemplate === true;
  return mapsAt(spec, 'generators').flatMap((generator) => {
    const parameterSets = new Generators(checkout, isGo).resultsOf(generator);
    const template = deepMerge(mapAt(spec, 'template'), mapAt(generator, typeOf(generator), 'template'));
    return fillIn({ template, patch: textAt(spec, 'templatePatch') }, parameterSets, isGo).map((filled) => {
      const [patch] = parseYaml(filled.patch, 'templatePatch', { duplicateKeys: true });
      const made = deepMerge(filled.template, mapAt(patch, 'value'), {
        spec: { project: mapAt(filled.template, 'spec').project },
      });
      const finalizers = mapAt(spec, 'syncPolicy').preserveResourcesOnDeletion ? [] : [RESOURCES_FINALIZER];
      const metadata = {
        finalizers,
        ...mapAt(made, 'metadata'),
        name: textAt(made, 'metadata', 'name'),
        namespace: set.metadata.namespace,
      };
      return { apiVersion: ARGO_API_VERSION, kind: 'Application', metadata, spec: made.spec };
    });
  });
}

function typeOf(generator: Data): string {
  return Object.keys(generator).find((key) => key !== 'selector') ?? 'empty';
}

/** Go templates get nested parameters. The older syntax gets flat ones, whose names hold dots. */
class Generators {
  constructor(
    private readonly checkout: Checkout,
    private readonly isGo: boolean,
  ) {}

  resultsOf(generator: Data): Data[] {
    const type = typeOf(generator) as 'list' | 'git' | 'matrix' | 'merge';
    const results = this[type](mapAt(generator, type)).filter((one) =>
      isSelected(flat(one), mapAt(generator, 'selector')),
    );
    if (results.length > MAX_APPLICATIONS)
      throw new Unconvertible(`it makes more than ${MAX_APPLICATIONS} Applications`);
    return results;
  }

  list(list: Data): Data[] {
    const more = mapsAt(parseYaml(textAt(list, 'elementsYaml'), 'elementsYaml')[0], 'value');
    return [...mapsAt(list, 'elements'), ...more].map((element) => this.shaped(element));
  }

  matrix(matrix: Data): Data[] {
    const [first = {}, second = {}] = mapsAt(matrix, 'generators');
    const outer = this.resultsOf(first);
    return fillIn(second, outer, this.isGo).flatMap((filled, index) =>
      this.resultsOf(filled).map((inner) => deepMerge(inner, outer[index])),
    );
  }

  merge(merge: Data): Data[] {
    const keyOf = (one: Data): string => JSON.stringify(listAt(merge, 'mergeKeys').map((key) => one[String(key)]));
    const [base = [], ...layers] = mapsAt(merge, 'generators').map((generator) => this.resultsOf(generator));
    return base.map((one) => deepMerge(one, ...layers.flat().filter((other) => keyOf(other) === keyOf(one))));
  }

  git(git: Data): Data[] {
    this.checkout.mustHold(textAt(git, 'repoURL'), textAt(git, 'revision'));
    const prefix = textAt(git, 'pathParamPrefix');
    const results = git.directories
      ? this.folders(mapsAt(git, 'directories')).map((folder) => this.pathParameters(prefix, folder))
      : matching(this.checkout.files, mapsAt(git, 'files'), '').flatMap((file) => {
          const content = parseYaml(readTextFile(this.checkout.absolute(file)), file)[0]?.value ?? {};
          const path = this.pathParameters(prefix, posix.dirname(file), posix.basename(file));
          return [content]
            .flat()
            .filter(isRecord)
            .map((one) => ({ ...this.shaped(one), ...path }));
        });
    if (!git.values) return results;
    return fillIn(git.values, results, this.isGo).map((values, index) => ({
      ...results[index],
      ...this.shaped({ values }),
    }));
  }

  private folders(patterns: readonly Data[]): string[] {
    const all = this.checkout.files.flatMap((file) => {
      const steps = file.split('/').slice(0, -1);
      return steps.map((_step, index) => steps.slice(0, index + 1).join('/'));
    });
    const visible = [...new Set(all)].filter((folder) => !/(^|\/)\./.test(folder)).sort(compareText);
    return matching(visible, patterns, '/');
  }

  private pathParameters(prefix: string, folder: string, filename?: string): Data {
    const [basename, segments] = [posix.basename(folder), folder.split('/')];
    const names = {
      basename,
      basenameNormalized: normalized(basename),
      ...(filename && { filename, filenameNormalized: normalized(filename) }),
    };
    const path = { path: { ...names, path: folder, segments } };
    if (this.isGo) return prefix ? { [prefix]: path } : path;
    const name = prefix ? `${prefix}.path` : 'path';
    const indexed = segments.map((segment, index) => [`${name}[${index}]`, segment]);
    return { ...flat({ [name]: names }), [name]: folder, ...Object.fromEntries(indexed) };
  }

  private shaped(parameters: Data): Data {
    return this.isGo ? parameters : flat(parameters);
  }
}

/** For folders `*` stops at a slash, and so does `**`. For files, which git looks up, neither does. */
function matching(paths: readonly string[], patterns: readonly Data[], separator: string): string[] {
  return paths.filter((path) => {
    const hits = patterns.filter((pattern) =>
      matchesGlob(textAt(pattern, 'path').replace(/\*+/g, '*'), path, separator),
    );
    return hits.length > 0 && !hits.some(({ exclude }) => exclude);
  });
}

function flat(parameters: Data): Data {
  const entries: [string, string][] = [];
  mapLeaves(parameters, (leaf, path) => entries.push([path.join('.'), String(leaf)]));
  return Object.fromEntries(entries);
}

function isSelected(parameters: Data, selector: Data): boolean {
  const hasLabels = Object.entries(mapAt(selector, 'matchLabels')).every(
    ([key, value]) => parameters[key] === String(value),
  );
  return (
    hasLabels &&
    mapsAt(selector, 'matchExpressions').every((expression) => {
      const value = parameters[textAt(expression, 'key')];
      const isIn = listAt(expression, 'values')
        .map(String)
        .includes(value as string);
      const verdicts: Data = { In: isIn, NotIn: !isIn, Exists: value !== undefined, DoesNotExist: value === undefined };
      const verdict = verdicts[textAt(expression, 'operator')];
      if (typeof verdict === 'boolean') return verdict;
      throw new Unconvertible(`its selector has an unknown operator; ${FROM_CLUSTER}`);
    })
  );
}
