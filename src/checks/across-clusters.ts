import { groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';

/** The findings of an app's clusters as one list. Each names the Clusters that have it, and stands once. */
export function acrossClusters(
  clusters: readonly { readonly name: string | undefined; readonly findings: readonly Finding[] }[],
): Finding[] {
  // The path of a construct starts with its Cluster.
  const within = (name: string | undefined, finding: Finding): Finding =>
    finding.subject?.startsWith(`${name}/`)
      ? { ...finding, subject: finding.subject.replace(`${name}/`, '') }
      : finding;
  const all = clusters.flatMap(({ name, findings }) => findings.map((one) => ({ name, finding: within(name, one) })));
  const alike = groupBy(all, ({ name, finding }) => JSON.stringify([name === undefined, finding]));
  return [...alike.values()].map((group) => {
    const names = [...new Set(group.flatMap(({ name }) => name ?? []))];
    return names.length > 0 ? { ...group[0].finding, clusters: names } : group[0].finding;
  });
}
