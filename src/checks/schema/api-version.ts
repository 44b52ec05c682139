import { closest } from '../../base/errors/suggest';
import { ADDED, REMOVED, minorIn } from '../../model/api-versions';
import { groupKindOf, groupOf, type KubeObject } from '../../model/object';
import { kubernetesTable, kubernetesVersions, minorOf } from '../../model/schemas';
import type { Rule } from '../rule';
import { isSlipOf } from './slips';
import { objectsByKind, versionsIn, type KindInfo } from './tables';
import { SET_VERSION } from './unknown-field';

export const apiVersion: Rule = {
  name: 'api-version',
  check(inventory, report) {
    for (const [info, roots] of inventory.shared(objectsByKind)) {
      const fault = apiVersionFault(roots[0].resource.object, info, inventory.minor);
      if (fault) for (const root of roots) report(root.get('apiVersion'), ...fault);
    }
  },
};

/** Cause and fix, if the cluster certainly does not serve this kind under this apiVersion. */
export function apiVersionFault(
  object: KubeObject,
  { source, table, isKnown }: KindInfo,
  minor: number,
): [string, string] | undefined {
  const { apiVersion: version, kind } = object;
  const lookUp = (minors: Map<string, number>): number => minorIn(minors, `${version} ${kind}`);
  const added = source === 'kubernetes' && !isKnown ? firstMinorWith(`${version} ${kind}`) : lookUp(ADDED);
  if (minor < added)
    return [
      `${version} has no ${kind} before Kubernetes 1.${added}, and the target is 1.${minor}`,
      `${SET_VERSION}, or use an older API`,
    ];
  if (isKnown) return undefined;
  if (source === 'crd')
    return [
      `${version} is not served by the CRD of ${kind}`,
      `use ${versionsIn(table, kind).join(' or ') || 'a CRD that serves a version'}`,
    ];
  if (groupKindOf(object) === 'IstioOperator.install.istio.io')
    return [
      `${version} is ignored by Istio, which removed its operator in 1.24`,
      'install the base, istiod and gateway charts instead',
    ];
  // The group of a custom resource always has a dot.
  if (source !== 'kubernetes' && groupOf(object).includes('.')) return undefined;

  const { kinds } = kubernetesTable(minor);
  const current = versionsIn(kubernetesTable(minor), kind).at(-1);
  if (minor >= lookUp(REMOVED)) {
    const instead =
      kind === 'PodSecurityPolicy'
        ? 'label the namespace with pod-security.kubernetes.io/enforce instead'
        : 'remove the object';
    return [
      `${version} ${kind} was removed in Kubernetes 1.${lookUp(REMOVED)}, and the target is 1.${minor}`,
      current ? `use ${current}` : instead,
    ];
  }
  const likelyKind = closest(
    kind,
    Object.keys(kinds).map((key) => key.split(' ')[1]),
  );
  const isSlip = current ? groupOf({ apiVersion: current }) !== groupOf(object) : isSlipOf(kind, likelyKind ?? '');
  const mayBeNew = /(?:alpha|beta)\d+$/.test(version) || (minor > minorOf(table.version) && !isSlip);
  if (source === 'kubernetes' && mayBeNew) return undefined;
  return [
    `${version} has no kind ${kind}`,
    current
      ? `use ${current}`
      : likelyKind
        ? `did you mean ${likelyKind}?`
        : 'give the full API group and version, such as example.com/v1',
  ];
}

/** NaN if no version has it. */
function firstMinorWith(key: string): number {
  return minorOf(kubernetesVersions().find((version) => Object.hasOwn(kubernetesTable(minorOf(version)).kinds, key)));
}
