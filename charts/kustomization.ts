import {
  GitOpsChart,
  chartEntries,
  chartPropsOf,
  declarationOf,
  freeForm,
  parseOwnProps,
  placeOf,
  props,
  text,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';

const kustomizationProps = props({
  /** The folder of a kustomization.yaml, or a remote base such as `https://git.example.com/me/r.git//deploy?ref=v1`. */
  path: text,
  /**
   * Fields to merge into that kustomization, as `kustomize edit` would: `images`, `replicas` or `patches`, say.
   * @default none
   */
  edit: v.optional(freeForm),
  /**
   * Keys in the values of its `helmCharts` that may have no effect.
   * @default none
   */
  allowUnusedValues: v.optional(v.array(text)),
  ...chartEntries,
});

export type KustomizationProps = v.InferInput<typeof kustomizationProps>;

/** The objects that kustomize builds from a folder. */
export class Kustomization extends GitOpsChart {
  constructor(scope: Construct, id: string, given: KustomizationProps) {
    const props = parseOwnProps(kustomizationProps, given, id, new.target !== Kustomization);
    super(scope, id, chartPropsOf(props));
    const { path, edit, allowUnusedValues } = props;
    const subject = this.node.path;
    declarationOf(this).kustomization = {
      subject,
      path,
      edit,
      namespace: this.namespace,
      allowUnusedValues,
      locate: () => placeOf(this),
    };
  }
}
