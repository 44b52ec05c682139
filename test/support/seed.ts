import { tempFolder } from './files';
import { run } from './programs';

/** Does what the seed Job's pod would: its own command, on its own ConfigMaps, with its own ServiceAccount's token. */
export function runSeedJob(server, job) {
  const { namespace } = job.metadata;
  const {
    containers: [container],
    volumes,
    serviceAccountName,
  } = job.spec.template.spec;
  const { configMap, projected } = volumes.find(({ name }) => name === 'seed');
  const sources = configMap ? [configMap] : projected.sources.map((source) => source.configMap);
  const folder = tempFolder(
    Object.assign({}, ...sources.map(({ name }) => server.get('configmap', name, '-n', namespace).data)),
  );
  const { mountPath } = container.volumeMounts.find(({ name }) => name === 'seed');
  const [program, ...args] = [...container.command, ...(container.args ?? [])].map((word) =>
    word.replace(mountPath, folder),
  );
  return run(program, args, {
    env: { HOME: tempFolder(), KUBECONFIG: server.kubeconfigOf(namespace, serviceAccountName) },
  });
}
