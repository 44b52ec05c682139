// The main.ts of an import.

import { compareText, deepMerge, getPath, groupBy, type Data, type FieldPath } from '../../../base/data';
import { toYaml } from '../../../base/yaml/write';
import type { GitOpsAppProps } from '../../../constructs/props/app';
import { isNamespace, type KubeObject } from '../../../model/object';
import type { SetEntry } from '../../../model/release';
import { ARGOCD_CHART } from '../../../model/versions';
import { Code, Commented, call, comment } from '../../init/source';
import { Names, camelCase } from '../names';
import { unlessEmpty, withImports } from '../statements';
import type { Conversion } from './convert';
import type { Manifest, Release } from './model';

const APP = new Code('app');
/** The objects of a namespace go into a YAML file once they would take more lines than this. */
const MAX_INLINE_LINES = 150;

export interface Program {
  readonly text: string;
  /** YAML files that it reads, by path. */
  readonly files: ReadonlyMap<string, string>;
}

/** `isFree` says whether a file can be written without losing another. */
export function programOf(
  conversion: Conversion,
  appProps: GitOpsAppProps,
  isFree: (path: string, text: string) => boolean,
): Program {
  return new Writer(conversion, appProps, isFree).write();
}

class Writer {
  private readonly argocd: Release | undefined;
  /** A chart's id is also the name of its Application, which must not be that of an imported one. */
  private readonly ids: Names;
  private readonly variables = new Names([], '');
  private readonly files = new Map<string, string>();
  private readonly used = new Set(['GitOpsApp']);

  constructor(
    private readonly conversion: Conversion,
    private readonly appProps: GitOpsAppProps,
    private readonly isFree: (path: string, text: string) => boolean,
  ) {
    this.argocd = conversion.argocd;
    this.ids = new Names(this.namesOf('Application'));
  }

  write(): Program {
    const { releases, manifests } = this.conversion;
    const app = call('const app = new GitOpsApp', this.allAppProps());
    const dependencies = this.dependencies();
    const ordered = new Set([...dependencies].flat(2));
    const variables = new Map([...ordered].map((release) => [release, this.variableFor(release.name)]));
    const groups = groupBy(
      manifests.filter(({ object }) => !isNamespace(object)),
      ({ object }) => object.metadata.namespace ?? '',
    );
    const body = [
      app,
      ...releases.map((release) => this.release(release, variables.get(release))),
      [...dependencies]
        .map(
          ([release, others]) =>
            `${variables.get(release)}.addDependency(${others.map((other) => variables.get(other)).join(', ')});`,
        )
        .join('\n'),
      ...[...groups]
        .sort(([a], [b]) => compareText(a, b))
        .flatMap(([namespace, members]) => this.group(namespace, members)),
      'app.synth();',
    ];
    return { text: withImports(this.used, body), files: this.files };
  }

  private namesOf(kind: string): string[] {
    return this.conversion.manifests
      .filter(({ object }) => object.kind === kind)
      .map(({ object }) => object.metadata.name);
  }

  private allAppProps(): Data {
    const { manifests, existing } = this.conversion;
    const namespaces: Data = {};
    for (const { name, labels, annotations } of manifests
      .map(({ object }) => object)
      .filter(isNamespace)
      .map(({ metadata }) => metadata)) {
      namespaces[name] = deepMerge(getPath(namespaces, [name]) as Data, { labels, annotations });
    }
    const unlessUsual = (names: Names, usual: string): Data | undefined => {
      const name = this.appProps.repo && names.claim(usual);
      return name && name !== usual ? { name } : undefined;
    };
    return {
      ...this.appProps,
      project: unlessUsual(new Names(this.namesOf('AppProject')), 'gitops'),
      rootApplication: unlessUsual(this.ids, 'root'),
      namespaces: unlessEmpty(namespaces),
      existing:
        existing.length > 0
          ? new Commented('These stay with Terraform, or with whatever else made them.', existing)
          : undefined,
    };
  }

  /** Argo CD comes before every workload anyway. Terraform names a dependency without its instance keys. */
  private dependencies(): Map<Release, Release[]> {
    const { releases } = this.conversion;
    const blockOf = ({ resource }: Release): string => resource.address.replace(/\[(?:\d+|"(?:[^"\\]|\\.)*")\]/g, '');
    const byBlock = groupBy(
      releases.filter((release) => release !== this.argocd),
      blockOf,
    );
    const of = (release: Release): Release[] =>
      release.resource.dependsOn.flatMap((address) =>
        address === blockOf(release) ? [] : (byBlock.get(address) ?? []),
      );
    return new Map(
      releases.map((release) => [release, of(release)] as const).filter(([, others]) => others.length > 0),
    );
  }

  private variableFor(name: string): string {
    return this.variables.claim(camelCase(`${/^\d/.test(name) ? 'the-' : ''}${name}-chart`));
  }

  private create(className: string, variable: string | undefined, ...args: unknown[]): string {
    this.used.add(className);
    return call(`${variable ? `const ${variable} = ` : ''}new ${className}`, ...args);
  }

  private release(release: Release, variable: string | undefined): string {
    const { resource, name, namespace, chart, values } = release;
    const id = this.ids.claim(name);
    const props = {
      releaseName: id === name ? undefined : name,
      namespace,
      chart,
      skipCrds: (release.skipCrds && release !== this.argocd) || undefined,
      ...(release === this.argocd && argoCdProps(release)),
      values: unlessEmpty(values),
      set: unlessEmpty(setOf(release)),
    };
    return `${comment(resource.address)}\n${this.create(release === this.argocd ? 'ArgoCd' : 'HelmRelease', variable, APP, id, props)}`;
  }

  /** What lies in Argo CD's namespace, such as projects and credentials, is needed from the start. */
  private group(namespace: string, members: readonly Manifest[]): string[] {
    const id = this.ids.claim(`${namespace || 'cluster'}-objects`);
    const statement = (variable: string, { resource, object }: Manifest): string =>
      `${comment(resource.address)}\n${call('new ApiObject', new Code(variable), objectIds.claim(`${object.kind}-${object.metadata.name}`.toLowerCase()), withoutNamespace(object))}`;
    const objectIds = new Names();
    const variable = this.variableFor(namespace || 'cluster');
    const statements = members.map((member) => statement(variable, member));
    const plain = members.filter(({ hasSecrets }) => !hasSecrets);
    const lines = statements.reduce(
      (sum, text, index) => sum + (members[index].hasSecrets ? 0 : text.split('\n').length),
      0,
    );
    const path = lines > MAX_INLINE_LINES ? this.addFile(id, plain) : undefined;
    const inline = statements.filter((_text, index) => !path || members[index].hasSecrets);
    if (inline.length > 0) this.used.add('ApiObject');

    const props = {
      path,
      namespace: namespace || undefined,
      bootstrap: (this.appProps.repo && namespace === this.argocd?.namespace) || undefined,
    };
    return [
      this.create(path ? 'Manifests' : 'GitOpsChart', inline.length > 0 ? variable : undefined, APP, id, props),
      ...inline,
    ];
  }

  private addFile(id: string, members: readonly Manifest[]): string {
    const text = members.map(({ object }) => `---\n${toYaml(object)}`).join('');
    const path = `${new Names().claim(`manifests/${id.replace(/[^\w-]/g, '-')}`, (stem) => !this.files.has(`${stem}.yaml`) && this.isFree(`${stem}.yaml`, text))}.yaml`;
    this.files.set(path, text);
    return path;
  }
}

function argoCdProps({ namespace, chart, adminPasswordHash }: Release): Data {
  return {
    namespace: namespace === 'argocd' ? undefined : namespace,
    chart:
      'repo' in chart && chart.repo === ARGOCD_CHART.repo && chart.name === ARGOCD_CHART.name
        ? { version: chart.version }
        : chart,
    adminPasswordHash,
    syncDefaults: new Commented(
      'Keeps the settings as they run. Remove it to have Applications wait for their dependencies; the pods restart once.',
      false,
    ),
  };
}

/** The chart gives it. */
function withoutNamespace(object: KubeObject): KubeObject {
  return { ...object, metadata: { ...object.metadata, namespace: undefined } };
}

export function setOf({ integers }: Release): SetEntry[] {
  return integers.map(({ path, value }) => ({
    name: setNameOf(path),
    value: Number.isSafeInteger(Number(value)) ? Number(value) : String(value),
  }));
}

function setNameOf(path: FieldPath): string {
  return path
    .map((step) => (typeof step === 'number' ? `[${step}]` : `.${step.replace(/[\\.,=[]/g, '\\$&')}`))
    .join('')
    .slice(1);
}
