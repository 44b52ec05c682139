import { toYaml, badProps, type Data } from 'argosmith/kit';
import type { Construct } from 'constructs';
import { mergeJoining } from '../shared/merge';
import { addObject, grantRules } from '../shared/objects';
import type { Delegate } from './props';

const SUFFIX = '-upgrader-job';
const MAX_CRON_JOB_NAME = 52;

/** The upgrader changes the delegate's image and its own. Neither self-heal nor a later sync may put them back. */
export function leavingImagesToUpgrader({ name, namespace, application }: Delegate): Data {
  const ignoreDifferences = [
    {
      group: 'apps',
      kind: 'Deployment',
      namespace,
      name,
      jqPathExpressions: ['.spec.template.spec.containers[] | select(.name == "delegate") | .image'],
    },
    {
      group: 'batch',
      kind: 'CronJob',
      namespace,
      name: name + SUFFIX,
      jqPathExpressions: ['.spec.jobTemplate.spec.template.spec.containers[] | select(.name == "upgrader") | .image'],
    },
  ];
  return mergeJoining(
    { ignoreDifferences, syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] } },
    application,
    ['ignoreDifferences', 'syncPolicy.syncOptions'],
  );
}

export function addUpgrader(
  scope: Construct,
  delegate: Delegate,
  { schedule, image }: Exclude<Delegate['upgrader'], false>,
): void {
  const { namespace, accountId, managerEndpoint } = delegate;
  const longest = MAX_CRON_JOB_NAME - SUFFIX.length;
  if (delegate.name.length > longest)
    badProps(scope.node.path, "the name is too long for the upgrader's CronJob", `use at most ${longest} characters`);
  const name = `${delegate.name}-upgrader`;

  addObject(scope, 'ServiceAccount', { name });
  const verbs = ['get', 'list', 'watch', 'update', 'patch'];
  const rules = [
    { apiGroups: ['batch'], resources: ['cronjobs'], verbs },
    { apiGroups: ['apps'], resources: ['deployments'], verbs: [...verbs, 'create'] },
  ];
  grantRules(scope, { name }, rules, [{ kind: 'ServiceAccount', name, namespace }]);
  addObject(scope, 'Secret', { name: `${name}-token` }, { stringData: { UPGRADER_TOKEN: delegate.token } });
  const config = {
    mode: 'Delegate',
    dryRun: false,
    workloadName: delegate.name,
    namespace,
    containerName: 'delegate',
    delegateConfig: { accountId, managerHost: managerEndpoint },
  };
  addObject(scope, 'ConfigMap', { name: `${name}-config` }, { data: { 'config.yaml': toYaml(config) } });

  const pod = {
    serviceAccountName: name,
    restartPolicy: 'Never',
    containers: [
      {
        name: 'upgrader',
        image,
        envFrom: [{ secretRef: { name: `${name}-token` } }],
        volumeMounts: [{ name: 'config', mountPath: '/etc/config' }],
      },
    ],
    volumes: [{ name: 'config', configMap: { name: `${name}-config` } }],
  };
  const spec = {
    schedule,
    concurrencyPolicy: 'Forbid',
    startingDeadlineSeconds: 20,
    jobTemplate: { spec: { template: { spec: pod } } },
  };
  addObject(scope, 'CronJob', { name: delegate.name + SUFFIX }, { spec });
}
