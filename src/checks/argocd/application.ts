import { closest } from '../../base/errors/suggest';
import { COMPARE_OPTIONS, SYNC_OPTIONS, SYNC_WAVE } from '../../model/annotations';
import { all, among, at, atMostOne, exactlyOne, format, has, needs, pattern, when } from '../api/constraints';
import type { Field } from '../field';
import type { Inventory } from '../inventory';
import { podsOf } from '../references/pods';
import type { Report, Rule } from '../rule';
import { APPLICATION, programOf, secretTypeOf, sourcesOf } from './applications';
import { normalizeGitUrl } from './matching';

const SWITCHES = [
  'ApplyOutOfSyncOnly',
  'ClientSideApplyMigration',
  'CreateNamespace',
  'Delete',
  'FailOnSharedResource',
  'Force',
  'Prune',
  'PruneLast',
  'Replace',
  'RespectIgnoreDifferences',
  'ServerSideApply',
  'SkipDryRunOnMissingResource',
  'Validate',
];
const OPTIONS = [
  ...SWITCHES.flatMap((name) => [`${name}=true`, `${name}=false`]),
  'Prune=confirm',
  'Delete=confirm',
  ...['foreground', 'background', 'orphan'].map((policy) => `PrunePropagationPolicy=${policy}`),
];

const parsableUrl = format(
  (url) => normalizeGitUrl(url) !== '',
  'put a slash after the host, as in ssh://git@host/path, or write git@host:path',
);
const source = all(
  needs('repoURL'),
  at('repoURL', parsableUrl),
  atMostOne('directory helm kustomize plugin'),
  when(has('chart'), needs('targetRevision', "give the chart's version")),
);
const spec = at(
  'spec',
  when((field) => !field.get('sourceHydrator').isSet, exactlyOne('source sources')),
  at('destination', exactlyOne('server name')),
  at(
    'source',
    source,
    when(
      (field) => field.get('chart').isBlank,
      needs('path', 'give path, with . for the root of the repository, or chart'),
    ),
  ),
  at(
    'sources[]',
    source,
    when((field) => field.get('chart').isBlank && field.get('ref').isBlank, needs('path', 'give path, chart or ref')),
  ),
);
const wave = pattern(/^[-+]?\d+$/, 'use a whole number, as Argo CD ignores anything else');
const secretType = among('repository', 'repo-creds', 'repository-write', 'repo-write-creds', 'cluster', 'scm-creds');

/**
 * What Argo CD refuses in an Application although the API server takes it, and the annotations and options that it
 * would ignore.
 */
export const argocdApplication: Rule = {
  name: 'argocd-application',
  check(inventory, report) {
    for (const root of inventory.all(APPLICATION).filter(({ resource }) => !resource.sealed)) {
      spec(root, report);
      for (const option of root.select('spec.syncPolicy.syncOptions[]')) checkOption(option, option.text, report);
      for (const plugin of sourcesOf(root.get('spec')).flatMap((one) => one.select('plugin'))) {
        if (inventory.shared(lacksPluginSidecar))
          report(
            plugin,
            'needs a plugin, but the repo-server has no sidecar that runs one',
            'add a sidecar that runs argocd-cmp-server; for SOPS, set `sops` on ArgoCd',
          );
      }
    }
    for (const root of inventory.objects) {
      if (!root.resource.object.metadata.annotations || root.resource.sealed) continue;
      const annotations = root.get('metadata.annotations');
      const options = annotations.entry(SYNC_OPTIONS);
      wave(annotations.entry(SYNC_WAVE), report);
      if (options.text) for (const option of options.text.split(',')) checkOption(options, option.trim(), report);
    }
    for (const secret of inventory.all('Secret')) if (!secret.resource.sealed) secretType(secretTypeOf(secret), report);
  },
};

/** An option that resembles no known one may be newer than this list. */
function checkOption(field: Field, option: string, report: Report): void {
  if (option === '' || OPTIONS.includes(option)) return;
  if (/^(?:ServerSideDiff|IncludeMutationWebhook)=/.test(option))
    return report(
      field,
      `holds ${option}, which is not a sync option`,
      `move it to the Application's annotation ${COMPARE_OPTIONS}`,
      'warning',
    );
  const likely = closest(option, OPTIONS);
  report(
    field,
    `holds the sync option ${option}, which Argo CD ignores`,
    likely ? `did you mean ${likely}?` : 'remove it',
    likely ? 'error' : 'warning',
  );
}

function lacksPluginSidecar(inventory: Inventory): boolean {
  const pods = inventory
    .shared(podsOf)
    .filter((pod) =>
      pod.select('spec.containers[]').some((container) => programOf(container) === 'argocd-repo-server'),
    );
  return (
    pods.length > 0 &&
    pods.every(
      (pod) =>
        pod.get('spec.containers').items.length === 1 && pod.select('spec.initContainers[].restartPolicy').length === 0,
    )
  );
}
