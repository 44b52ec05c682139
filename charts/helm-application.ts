import {
  formatPath,
  mapLeaves,
  InputError,
  ARGO_API_VERSION,
  applicationSpec,
  hasToken,
  type Data,
  type Problem,
  type KubeObject,
  type RemoteChart,
  type ReleaseRequest,
} from 'argosmith/kit';
// A release that Argo CD renders itself.

/**
 * We cannot mark the chart's CRDs and volume claims as protected. So it has no resources finalizer and does not prune:
 * it never deletes anything.
 */
export function helmApplication(
  name: string,
  release: ReleaseRequest & { readonly chart: RemoteChart },
  overrides?: Data,
): KubeObject {
  const { chart, user } = release;
  const secrets: Problem[] = [];
  const valuesObject = mapLeaves(user.values, (leaf, path) => {
    if (hasToken(String(leaf))) {
      const message = `${formatPath(['values', ...path])} is a SecretValue, but the values of a release that Argo CD renders are committed`;
      secrets.push({
        subject: release.subject,
        place: user.locate(path),
        message,
        fix: "put it into a Secret and name that in the chart's values, or leave out renderedBy",
      });
    }
    return leaf;
  }) as Data;
  if (secrets.length > 0) throw new InputError(secrets);

  const source = {
    // Argo CD takes a Helm repository without a scheme for OCI. With oci:// it would look for a plain artifact.
    repoURL: chart.repo.replace(/^oci:\/\/(.*?)\/*$/, '$1'),
    chart: chart.name,
    targetRevision: chart.version,
    helm: {
      releaseName: release.name,
      ...(release.skipCrds && { skipCrds: true }),
      ...(Object.keys(valuesObject).length > 0 && { valuesObject }),
    },
  };
  // A CRD in the chart may be too large for client-side apply, and we cannot look.
  const syncPolicy = { automated: { selfHeal: true }, syncOptions: ['ServerSideApply=true'] };
  const spec = applicationSpec(
    release.namespace,
    { syncPolicy: { automated: null } },
    { source, syncPolicy },
    overrides,
  );
  return { apiVersion: ARGO_API_VERSION, kind: 'Application', metadata: { name }, spec };
}
