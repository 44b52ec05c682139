// What a running cluster can tell an import.

import { isDeepStrictEqual } from 'node:util';
import { compareText, groupBy } from '../../base/data';
import { ArgosmithError } from '../../base/errors/finding';
import { programOf } from '../../constructs/collect';
import { GitOpsApp } from '../../constructs/gitops-app';
import { isBuiltIn } from '../../model/kinds';
import { identityOf, type KubeObject } from '../../model/object';
import { prepare } from '../../synth/pipeline';
import type { Kubectl } from '../cluster/kubectl';
import { targetsOf, type TargetOptions } from '../cluster/target';

export interface LiveCluster {
  readonly kubectl: Kubectl;
  readonly kubernetesVersion: string | undefined;
  /** Beyond Kubernetes' own, as Helm charts ask for them: `group/version` and `group/version/Kind`. */
  readonly apis: readonly string[];
}

/** Undefined unless the user named one: the current context may be any cluster at all. */
export function liveClusterOf(options: TargetOptions): LiveCluster | undefined {
  if (options.context === undefined && options.kubeconfig === undefined) return undefined;
  const app = new GitOpsApp();
  const [{ model }] = prepare({ ...programOf(app), isTrial: true }).clusters;
  const [{ kubectl }] = targetsOf(app, [{ ...model, prefix: '', files: [] }], options);
  kubectl.servedKinds();
  // Unlike api-resources, this lists every served version.
  const versions = kubectl.run(['api-versions']).stdout.split('\n');
  const rows = kubectl.run(['api-resources', '--no-headers']).stdout.trim().split('\n');
  const kinds = rows.flatMap((row) => {
    const [preferred, , kind] = row.trim().split(/\s+/).slice(-3);
    const group = `${preferred.split('/')[0]}/`;
    return versions.filter((version) => version.startsWith(group)).map((apiVersion) => ({ apiVersion, kind }));
  });
  const kubernetesVersion = /"gitVersion":\s*"v(1\.\d+\.\d+)/.exec(kubectl.run(['get', '--raw=/version']).stdout)?.[1];
  return { kubectl, kubernetesVersion, apis: apisOfKinds(kinds) };
}

export function apisOfKinds(kinds: readonly Pick<KubeObject, 'apiVersion' | 'kind'>[]): string[] {
  const custom = kinds.filter((kind) => !isBuiltIn(kind));
  return [...new Set(custom.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]))].sort(
    compareText,
  );
}

/**
 * Many charts make an object, such as a ServiceMonitor, only if the cluster has its API. This gives the few of `apis`
 * with which `objectsWith` gives the same as with all of them.
 */
export function apisThatMatter(
  apis: readonly string[],
  objectsWith: (apis: readonly string[]) => KubeObject[],
): string[] {
  if (apis.length === 0) return [];
  const all = objectsWith(apis);
  const orNone = (some: readonly string[]): KubeObject[] | undefined => {
    try {
      return objectsWith(some);
    } catch (error) {
      if (error instanceof ArgosmithError) return undefined;
      throw error;
    }
  };
  const bare = orNone([]);
  if (isDeepStrictEqual(bare, all)) return [];
  const without = new Set(bare?.map(identityOf));
  const likely = apisOfKinds(all.filter((object) => !without.has(identityOf(object)))).filter((api) =>
    apis.includes(api),
  );
  if (isDeepStrictEqual(orNone(likely), all)) return likely;

  let needed = [...apis];
  for (const group of groupBy(apis, (api) => api.split('/')[0]).values()) {
    const fewer = needed.filter((api) => !group.includes(api));
    if (isDeepStrictEqual(orNone(fewer), all)) needed = fewer;
  }
  return needed;
}
