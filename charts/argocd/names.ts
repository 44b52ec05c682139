import { getPath, type Data } from 'argosmith/kit';

/** The name that the chart gives to the workload and Service of a component, such as `repo-server`. */
export function componentNameOf(
  releaseName: string,
  { nameOverride, fullnameOverride }: Data,
  component: string,
): string {
  const name = String(nameOverride ?? 'argocd') || 'argo-cd';
  const prefix = cut(
    String(fullnameOverride || (releaseName.includes(name) ? releaseName : `${releaseName}-${name}`)),
    63,
  );
  // A StatefulSet's pods get a label made of its name and a hash.
  return cut(`${prefix}-${component}`, component === 'application-controller' ? 52 : 63);
}

export function serverNameOf(releaseName: string, values: Data): string {
  return componentNameOf(releaseName, values, String(getPath(values, ['server', 'name']) ?? 'server'));
}

function cut(name: string, length: number): string {
  return name.slice(0, length).replace(/-$/, '');
}
