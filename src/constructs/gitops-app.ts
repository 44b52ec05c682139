import { App } from 'cdk8s';
import { workspaceAt } from '../base/workspace';
import { render } from '../synth/pipeline';
import type { Rendering } from '../synth/rendering';
import { committedYaml, synthesizeAndReport } from '../synth/synthesize';
import { recordCallSites } from './call-sites';
import { programOf } from './collect';
import { declaredApps } from './declarations';
import { hosting } from './host';
import { parseProps } from './props/parse';
import { appProps, type GitOpsAppProps } from './settings';

/** A cdk8s App whose output bootstraps a cluster in one `kubectl apply -f dist`. */
export class GitOpsApp extends App {
  constructor(props: GitOpsAppProps = {}) {
    const checked = parseProps(appProps, props, 'GitOpsApp');
    super({ outdir: checked.outdir ?? 'dist', resolvers: checked.resolvers });
    declaredApps.set(this, {
      props: checked,
      workspace: workspaceAt(checked.rootDir ?? '.', hosting.current?.readOnly),
    });
    recordCallSites(this);
  }

  /** Checks everything, and then brings the output folder up to date: all of it or, on an error, none of it. */
  override synth(): void {
    if (hosting.current) hosting.current.synth(this);
    else synthesizeAndReport(programOf(this));
  }

  /** The output as data. It generates no secret and leaves the output folder alone. */
  render(options: { readonly cluster?: string } = {}): Rendering {
    return render(programOf(this, options.cluster));
  }

  /** The committed files as one YAML stream. */
  override synthYaml(): string {
    return committedYaml(programOf(this));
  }
}
