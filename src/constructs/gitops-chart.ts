import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { frozenCopy } from '../base/data';
import { describeSelector, matches, type AnyObject, type ObjectSelector, type KubeObject } from '../model/object';
import { gatherSources } from '../synth/sources';
import { programOfChart } from './collect';
import { appAround, declarationOf } from './declarations';
import { applicationMetadataOf, hostFor } from './own-application';
import { addPatch, addRemoval } from './patches';
import { chartEntries } from './props/chart';
import { objectSelector, stringMap } from './props/common';
import { parseOwnProps, badProps, parseProps, props } from './props/parse';

const chartProps = props({
  ...chartEntries,
  /**
   * Labels for the chart's ApiObjects.
   * @default none
   */
  labels: v.optional(stringMap),
  /**
   * Leaves the hash out of the names that cdk8s makes up.
   * @default false
   */
  disableResourceNameHashes: v.optional(v.boolean()),
});

export type GitOpsChartProps = v.InferInput<typeof chartProps>;

/** The props of `GitOpsChart` among those of a subclass. */
export function chartPropsOf(given: GitOpsChartProps): GitOpsChartProps {
  return Object.fromEntries(Object.entries(given).filter(([key]) => Object.hasOwn(chartEntries, key)));
}

/** A cdk8s Chart that can say how it is delivered, and whose objects can be found and patched. */
export class GitOpsChart extends Chart {
  /** Chart's own test would take any chart for an instance of each subclass. */
  static override [Symbol.hasInstance](value: unknown): value is GitOpsChart {
    return Function.prototype[Symbol.hasInstance].call(this, value);
  }

  constructor(scope: Construct, id: string, props: GitOpsChartProps = {}) {
    const options = parseOwnProps(chartProps, props, id, new.target !== GitOpsChart);
    const host = options.inParent ? hostFor(scope, id, options) : undefined;
    super(scope, id, { ...options, namespace: options.namespace ?? host?.namespace });
    appAround(this, id);
    if (options.namespaceLabels && !options.namespace)
      badProps(id, 'namespaceLabels has no effect without namespace', 'set namespace');
    const declaration = declarationOf(this);
    declaration.namespaceLabels = options.namespaceLabels;
    declaration.applicationMetadata = applicationMetadataOf(options);
    declaration.application = options.application ?? (declaration.applicationMetadata && {});
    declaration.inParent = options.inParent;
    if (options.bootstrap) declaration.delivery = 'bootstrap';
  }

  /**
   * Changes every object of this chart and the charts inside it that the selector picks, and their generated
   * Applications. It is an error if there is none.
   */
  patch(selector: ObjectSelector, change: (object: AnyObject) => void): this {
    addPatch(this, selector, change);
    return this;
  }

  /** Leaves out the objects that the selector picks, of those that charts make. It is an error if there is none. */
  remove(selector: ObjectSelector): this {
    addRemoval(this, selector);
    return this;
  }

  /** A read-only copy of the one object that the selector picks. Use `patch` to change it. */
  find(selector: ObjectSelector): Readonly<AnyObject> {
    const found = this.findAll(selector);
    if (found.length === 1) return found[0];
    const names = this.findAll({ kind: selector.kind }).map(({ metadata }) => metadata.name);
    const fix =
      names.length > 0 ? `name one of ${names.join(', ')}` : 'check the kind, and the values that turn the object on';
    return badProps(this.node.path, `${found.length} objects match ${describeSelector(selector)}`, fix);
  }

  /** Read-only copies of the objects that the selector picks. */
  findAll(selector: ObjectSelector): Readonly<AnyObject>[] {
    const checked = parseProps(objectSelector, selector, this.node.path);
    return this.toJson()
      .filter((object) => matches(object, checked))
      .map((object) => frozenCopy(object));
  }

  override toJson(): KubeObject[] {
    const { clusters } = gatherSources(programOfChart(this));
    return clusters[0].units.flatMap(({ resources }) => resources.map(({ object }) => object));
  }
}
