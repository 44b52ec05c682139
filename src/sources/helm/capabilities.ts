import { getPath } from '../../base/data';

/** What a cluster with this CRD answers to: `group/version` and `group/version/Kind`. */
export function apisOf(crd: object): string[] {
  const versions = getPath(crd, ['spec', 'versions']);
  return (Array.isArray(versions) ? versions : [])
    .filter((version) => getPath(version, ['served']) !== false)
    .flatMap((version) => {
      const api = `${getPath(crd, ['spec', 'group'])}/${getPath(version, ['name'])}`;
      return [api, `${api}/${getPath(crd, ['spec', 'names', 'kind'])}`];
    });
}
