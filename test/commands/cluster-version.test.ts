import { API_SERVER_PROGRAMS, startApiServer } from '../support/api-server';
import { configMap } from '../support/app';
import { chartSource } from '../support/objects';
import { testWith } from '../support/programs';
import { createProject, mainTs } from '../support/project';

testWith(API_SERVER_PROGRAMS, 'apply and diff --live warn of a cluster of another minor version', async () => {
  const server = await startApiServer();
  try {
    const project = createProject();
    project.env.KUBECONFIG = server.kubeconfig;
    const warningsFor = (kubernetesVersion) => {
      project.write({ 'main.ts': mainTs(chartSource('web', [configMap('a')]), JSON.stringify({ kubernetesVersion })) });
      project.synth();
      return [
        ['diff', '--live'],
        ['apply', '--dry-run'],
      ].map((args) => project.cli(args).stderr);
    };
    const [fromDiff, fromApply] = warningsFor('1.31.0');
    const [, actual] = /runs Kubernetes (\S+), but this was rendered for 1.31.0\n.*kubernetesVersion: '\1'/.exec(
      fromDiff,
    );
    expect(fromApply).toContain(`runs Kubernetes ${actual}`);
    expect(warningsFor(actual.replace(/\d+$/, '99')).join()).not.toContain('runs Kubernetes');
  } finally {
    await server.stop();
  }
});
