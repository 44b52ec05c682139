import { App, type Chart } from 'cdk8s';
import type * as v from 'valibot';
import { workspaceAt, type Workspace } from '../base/workspace';
import type { Resource } from '../model/object';
import type { Rendering, RenderOptions } from '../model/units';
import { render } from '../synth/pipeline';
import { committedYaml, synthesizeAndReport } from '../synth/synthesize';
import { recordCallSites } from './call-sites';
import { collectChart } from './collect';
import { hosting } from './host';
import { parseProps } from './props/parse';
import { appProps, type GitOpsAppProps } from './settings';

/** A cdk8s App whose output bootstraps a cluster in one `kubectl apply -f dist`. */
export class GitOpsApp extends App {
  /** @internal */
  readonly props: v.InferOutput<typeof appProps>;
  /** @internal */
  readonly workspace: Workspace;

  constructor(props: GitOpsAppProps = {}) {
    const checked = parseProps(appProps, props, 'GitOpsApp');
    super({ outdir: checked.outdir ?? 'dist', resolvers: checked.resolvers });
    this.props = checked;
    this.workspace = workspaceAt(checked.rootDir ?? '.', hosting.current?.readOnly);
    recordCallSites(this);
  }

  /** Checks everything, and then brings the output folder up to date: all of it or, on an error, none of it. */
  override synth(): void {
    if (hosting.current) hosting.current.synth(this);
    else synthesizeAndReport(this);
  }

  /** The output as data. It generates no secret and leaves the output folder alone. */
  render(options: Pick<RenderOptions, 'cluster'> = {}): Rendering {
    return render(this, options);
  }

  /** The committed files as one YAML stream. */
  override synthYaml(): string {
    return committedYaml(this);
  }

  /** @internal */
  resourcesOf(chart: Chart): Resource[] {
    return collectChart(this, chart);
  }
}
