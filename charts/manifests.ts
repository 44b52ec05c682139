import {
  markIfPrivate,
  parseOwnProps,
  InputError,
  withContext,
  placeOf,
  declarationOf,
  workspaceOf,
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

const manifestsProps = props({
  /** A file, a folder with its subfolders, or a glob, or a list of these. Files are multi-document YAML or JSON. */
  path: v.union([text, v.pipe(v.array(text), v.nonEmpty('name at least one path'))]),
  ...chartEntries,
});

export type ManifestsProps = v.InferInput<typeof manifestsProps>;

/** The objects in YAML or JSON files, read as kubectl reads them. */
export class Manifests extends GitOpsChart {
  constructor(scope: Construct, id: string, given: ManifestsProps) {
    const props = parseOwnProps(manifestsProps, given, id, new.target !== Manifests);
    super(scope, id, chartPropsOf(props));
    const read = (): Resource[] => readManifests([props.path].flat(), workspaceOf(this));
    declarationOf(this).resources = () => withContext(this.node.path, () => placeOf(this), read);
  }
}

function readManifests(patterns: readonly string[], workspace: Workspace): Resource[] {
  const files = new Set(patterns.flatMap((pattern) => findManifestFiles(pattern, workspace.rootDir)));
  const resources = [...files].flatMap((file) => markIfPrivate(readManifestFile(file), file, workspace));
  if (resources.length > 0) return resources;
  throw new InputError({
    message: `there is no object in ${patterns.join(', ')}`,
    fix: 'add one, or remove this chart',
  });
}
