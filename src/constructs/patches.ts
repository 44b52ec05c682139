// `patch` and `remove`, which the app, Clusters and charts all have.

import type { IConstruct } from 'constructs';
import * as v from 'valibot';
import { captureCallSite } from '../base/errors/call-site';
import { remember } from '../base/remember';
import type { AnyObject, ObjectSelector } from '../model/object';
import type { Patch } from '../model/program';
import { objectSelector } from './props/common';
import { parseProps } from './props/parse';

const patches = new WeakMap<IConstruct, Patch[]>();

/** In the order of the calls. */
export function patchesOf(construct: IConstruct): readonly Patch[] {
  return patches.get(construct) ?? [];
}

export function addPatch(construct: IConstruct, selector: ObjectSelector, change: (object: AnyObject) => void): void {
  parseProps(v.object({ change: v.function() }), { change }, subjectOf(construct));
  add(construct, selector, change);
}

export function addRemoval(construct: IConstruct, selector: ObjectSelector): void {
  add(construct, selector);
}

function add(construct: IConstruct, selector: ObjectSelector, change?: Patch['change']): void {
  const subject = subjectOf(construct);
  const checked = parseProps(v.object({ selector: objectSelector }), { selector }, subject);
  remember(patches, construct, () => []).push({
    subject,
    selector: checked.selector,
    change,
    locate: captureCallSite(),
  });
}

function subjectOf({ node }: IConstruct): string {
  return node.path || 'GitOpsApp';
}
