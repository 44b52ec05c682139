import { Node, type IConstruct } from 'constructs';
import { captureCallSite } from '../base/errors/call-site';
import type { Place } from '../base/errors/finding';

interface Parent {
  addChild(child: IConstruct, id: string): void;
}

/**
 * Each costs time and memory for every construct.
 * One that is made deeper inside a library gets the line of its scope.
 */
const FRAMES = 3;

const sites = new WeakMap<IConstruct, () => Place | undefined>();
let isRecording = false;

/**
 * Notes the line that makes each construct from now on.
 * Constructs offer no hook for that, so this wraps the method that adopts a child.
 */
export function recordCallSites(root: IConstruct): void {
  sites.set(root, captureCallSite());
  if (isRecording) return;
  isRecording = true;
  const prototype = Node.prototype as unknown as Parent;
  const { addChild } = prototype;
  prototype.addChild = function (this: Parent, child: IConstruct, id: string): void {
    addChild.call(this, child, id);
    // The object inside a higher-level construct is made on the same line as that construct.
    if (id !== 'Resource') sites.set(child, captureCallSite(child.constructor, FRAMES));
  };
}

export function placeOf(construct: IConstruct | undefined): Place | undefined {
  return construct && (sites.get(construct)?.() ?? placeOf(construct.node.scope));
}
