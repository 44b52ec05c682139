import type { Construct } from 'constructs';
import * as v from 'valibot';
import { InputError, withContext } from '../src/base/errors/finding';
import { placeOf } from '../src/constructs/call-sites';
import { GitOpsChart, chartEntries, chartPropsOf } from '../src/constructs/gitops-chart';
import { text } from '../src/constructs/props/common';
import { parseProps, props } from '../src/constructs/props/parse';
import { findManifestFiles, readManifestFile } from '../src/model/manifests';
import type { Resource } from '../src/model/object';

const manifestsProps = props({
  /** A file, a folder with its subfolders, or a glob, or a list of these. Files are multi-document YAML or JSON. */
  path: v.union([text, v.pipe(v.array(text), v.nonEmpty('name at least one path'))]),
  ...chartEntries,
});

export type ManifestsProps = v.InferInput<typeof manifestsProps>;

/** The objects in YAML or JSON files, read as kubectl reads them. */
export class Manifests extends GitOpsChart {
  private readonly patterns: readonly string[];

  constructor(scope: Construct, id: string, given: ManifestsProps) {
    const props = parseProps(manifestsProps, given, id);
    super(scope, id, chartPropsOf(props));
    this.patterns = [props.path].flat();
  }

  /** @internal */
  override plainResources(): Resource[] {
    return withContext(
      this.node.path,
      () => placeOf(this),
      () => {
        const files = new Set(this.patterns.flatMap((pattern) => findManifestFiles(pattern, this.workspace.rootDir)));
        const resources = [...files].flatMap(readManifestFile);
        if (resources.length === 0)
          throw new InputError({
            message: `there is no object in ${this.patterns.join(', ')}`,
            fix: 'add one, or remove this chart',
          });
        return resources;
      },
    );
  }
}
