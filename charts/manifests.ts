import { basename, dirname, relative, sep } from 'node:path';
import {
  KUSTOMIZATION_FILES,
  badProps,
  markIfPrivate,
  parseOwnProps,
  InputError,
  withContext,
  placeOf,
  declarationOf,
  GitOpsChart,
  chartEntries,
  chartPropsOf,
  text,
  props,
  findManifestFiles,
  readManifestFile,
  type Workspace,
  type Resource,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';

const url = v.pipe(
  v.string(),
  v.regex(/^https?:\/\/[^\s/]\S*$/, 'use a URL such as https://example.com/v1.0.0/install.yaml'),
  v.check((given) => !/:\/\/[^/]*@/.test(given), 'take the credentials out of the URL, which is committed'),
);

const manifestsProps = props({
  /**
   * A file, a folder with its subfolders, or a glob, or a list of these. Files are multi-document YAML or JSON.
   * @default none, if there is a `url`
   */
  path: v.optional(v.union([text, v.pipe(v.array(text), v.nonEmpty('name at least one path'))])),
  /**
   * A file to download, or a list of them. The lock file pins each by its digest.
   * @default none, if there is a `path`
   */
  url: v.optional(v.union([url, v.pipe(v.array(url), v.nonEmpty('name at least one URL'))])),
  ...chartEntries,
});

export type ManifestsProps = v.InferInput<typeof manifestsProps>;

/** The objects in YAML or JSON files, read as kubectl reads them. */
export class Manifests extends GitOpsChart {
  constructor(scope: Construct, id: string, given: ManifestsProps) {
    const props = parseOwnProps(manifestsProps, given, id, new.target !== Manifests);
    super(scope, id, chartPropsOf(props));
    const subject = this.node.path;
    const locate: Resource['locate'] = () => placeOf(this);
    const [paths, urls] = [props.path, props.url].map((given) => [...new Set([given ?? []].flat())]);
    if (paths.length + urls.length === 0) badProps(subject, 'there is nothing to read', 'set path or url');
    if (paths.some((path) => /^https?:\/\//.test(path))) badProps(subject, 'path is a URL', 'give it as url');
    declarationOf(this).urls = urls.map((url) => ({ remote: { url }, subject, locate }));
    if (paths.length > 0)
      declarationOf(this).resources = (workspace) =>
        withContext(subject, locate, () => readManifests(paths, workspace));
  }
}

function readManifests(patterns: readonly string[], workspace: Workspace): Resource[] {
  const files = new Set(patterns.flatMap((pattern) => findManifestFiles(pattern, workspace.rootDir)));
  const kustomization = [...files].find((file) => KUSTOMIZATION_FILES.includes(basename(file)));
  if (kustomization) {
    const path = relative(workspace.rootDir, dirname(kustomization)).replaceAll(sep, '/') || '.';
    throw new InputError({
      message: `${path} holds a kustomization, so its files are not the objects as they should be applied`,
      fix: `use new Kustomization(scope, id, { path: '${path}' }), or the overlay that builds on it`,
    });
  }
  const resources = [...files].flatMap((file) => markIfPrivate(readManifestFile(file, workspace), file, workspace));
  if (resources.length > 0) return resources;
  throw new InputError({
    message: `there is no object in ${patterns.join(', ')}`,
    fix: 'add one, or remove this chart',
  });
}
