import { Construct } from 'constructs';
import * as v from 'valibot';
import type { AnyObject, ObjectSelector } from '../model/object';
import { declaredClusters } from './declarations';
import { addPatch, addRemoval } from './patches';
import { clusterProps, type ClusterProps } from './props/app';
import { parseOwnProps, badProps, parseProps } from './props/parse';

// The root Application's include list matches these folders, and any path that starts with a digit.
const clusterName = v.pipe(
  v.string(),
  v.regex(
    /^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$/,
    'name a cluster with lower-case letters, digits and hyphens, starting with a letter',
  ),
  v.notValues(['bootstrap', 'apps', 'workloads'], 'pick another name: the output has a folder of this one'),
);

/**
 * A scope for the charts of one cluster, with its own secrets and its own output in `dist/ID/`. Its props add to the
 * app's.
 */
export class Cluster extends Construct {
  constructor(scope: Construct, id: string, props: ClusterProps = {}) {
    super(scope, parseProps(v.object({ id: clusterName }), { id }, 'Cluster').id);
    if (scope.node.scope)
      badProps(this.node.path, 'a Cluster stands inside another construct', 'make it a child of the app');
    declaredClusters.set(this, parseOwnProps(clusterProps, props, id, new.target !== Cluster));
  }

  /**
   * Changes every object of this cluster that the selector picks, generated ones too. It is an error if there is none.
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
}
