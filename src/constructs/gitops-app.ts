import { App } from 'cdk8s';
import { workspaceAt } from '../base/workspace';
import { watchMasks } from '../model/masks';
import type { AnyObject, ObjectSelector } from '../model/object';
import { committedYaml, synthesizeAndReport } from '../synth/synthesize';
import { renderForTest, type Rendered } from '../synth/trial';
import { recordCallSites } from './call-sites';
import { programOf } from './collect';
import { declaredApps, workspaceOf } from './declarations';
import { currentHost } from './host';
import { addPatch, addRemoval } from './patches';
import { appProps, type GitOpsAppProps } from './props/app';
import { parseOwnProps } from './props/parse';

export interface RenderOptions {
  /**
   * The id of one Cluster.
   * @default all of them
   */
  readonly cluster?: string;
}

/** A cdk8s App whose output bootstraps a cluster in one `kubectl apply -f dist`. */
export class GitOpsApp extends App {
  constructor(props: GitOpsAppProps = {}) {
    const checked = parseOwnProps(appProps, props, 'GitOpsApp', new.target !== GitOpsApp);
    super({ outdir: checked.outdir ?? 'dist', resolvers: checked.resolvers });
    const workspace = workspaceAt(checked.rootDir ?? '.', currentHost()?.readOnly);
    declaredApps.set(this, { props: checked, workspace });
    watchMasks(workspace, currentHost() !== undefined);
    recordCallSites(this);
  }

  /** Checks everything, and then brings the output folder up to date: all of it or, on an error, none of it. */
  override synth(): void {
    const host = currentHost();
    if (host) host.synth(this);
    else synthesizeAndReport(programOf(this));
  }

  /** The checked output as plain data, for tests. It writes nothing, shows secrets as masks, and throws on an error. */
  render(options: RenderOptions = {}): Rendered {
    return renderForTest(programOf(this, options.cluster, { ...workspaceOf(this), readOnly: true }));
  }

  /**
   * Changes every object of every cluster that the selector picks, generated ones too.
   * It is an error if there is none.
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

  /** The committed files as one YAML stream. */
  override synthYaml(): string {
    return committedYaml({ ...programOf(this), isTrial: true });
  }
}
