import {
  ARGOCD_CHART_VERSION,
  ARGOCD_PATCHED,
  ARGOCD_VERSION,
  ARGO_WORKFLOWS_CHART,
  ARGO_WORKFLOWS_VERSION,
  minorName,
  minorOf,
} from '../../model/versions';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import { podsOf } from '../references/pods';
import type { Report, Rule } from '../rule';
import { applicationSpecs, sourcesOf } from './applications';

/** Releases of Argo CD and Argo Workflows with publicly known flaws. One warning for each, however many pods run it. */
export const unpatchedVersion: Rule = {
  name: 'unpatched-version',
  check(inventory, report) {
    // Reversed, so that of several containers the maps keep the first.
    const containers = inventory
      .shared(podsOf)
      .toReversed()
      .flatMap((pod) => pod.select('spec.containers[]'));
    const tagsOf = (name: string): Map<string, Field> =>
      new Map(
        containers
          .filter((container) => imageOf(container).name === name)
          .map((container) => [imageOf(container).tag, container.get('image')]),
      );
    for (const [tag, field] of tagsOf('argocd')) checkArgoCd(inventory, tag, field, report);

    const inValues = applicationSpecs(inventory)
      .flatMap(sourcesOf)
      .filter((source) => source.get('chart').text === ARGO_WORKFLOWS_CHART.name)
      .flatMap((source) => source.select('helm.valuesObject.images.tag'))
      .map((field) => [field.text, field] as const);
    for (const [tag, field] of [...tagsOf('workflow-controller'), ...inValues]) {
      if (!isBehind(tag, ARGO_WORKFLOWS_VERSION)) continue;
      const fix = `set version: '${ARGO_WORKFLOWS_VERSION}' on ArgoWorkflows, or images.tag in the chart's values`;
      report(field, `is Argo Workflows ${tag}, which has known flaws`, fix, 'warning');
    }
  },
};

/** The last part of the image's name, which a mirror keeps, and its tag. */
export function imageOf(container: Field): { name: string; tag: string } {
  const [name, tag = ''] = container.get('image').text.replace(/@.*/, '').replace(/.*\//, '').split(':');
  return { name, tag };
}

function checkArgoCd({ input }: Inventory, tag: string, field: Field, report: Report): void {
  const use = (version: string): string =>
    input.app?.model.argocd ? `set version: '${version}' on ArgoCd` : `use the image tag ${version}`;
  const patched = ARGOCD_PATCHED.find((release) => isBehind(tag, release));
  if (patched) report(field, `is Argo CD ${tag}, which has known flaws`, use(patched), 'warning');
  else if (minorOf(tag) < minorOf(ARGOCD_PATCHED[0])) {
    const fix = `${use(ARGOCD_VERSION)}, with chart ${ARGOCD_CHART_VERSION}; read Argo CD's upgrade notes first`;
    report(field, `is Argo CD ${tag}, and ${minorName(minorOf(tag))} gets no more security patches`, fix, 'warning');
  }
}

/** Whether `tag` is an earlier patch release of the same minor version. */
function isBehind(tag: string, release: string): boolean {
  const patchOf = (version: string): number => parseInt(version.split('.')[2], 10);
  return minorOf(tag) === minorOf(release) && patchOf(tag) < patchOf(release);
}
