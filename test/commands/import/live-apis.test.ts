import { readFileSync } from 'node:fs';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { widgetCrd } from '../../support/objects';
import { testWith } from '../../support/programs';
import { chartFiles } from './argocd/support';
import { imported, release, state } from './support';

testWith(
  [...API_SERVER_PROGRAMS, 'helm', 'git'],
  'what a chart makes only where the cluster has its API is kept',
  async () => {
    const server = await startApiServer();
    try {
      server.mustKubectl(['create', '-f', '-'], { input: JSON.stringify(widgetCrd()) });
      server.mustKubectl(['wait', '--for=condition=Established', 'crd', '--all']);
      const widget = `{{ if .Capabilities.APIVersions.Has "example.com/v1/Widget" }}
{ apiVersion: example.com/v1, kind: Widget, metadata: { name: monitor } }
{{ end }}`;
      const project = imported(
        state(release('web', { repository: '', chart: './chart' })),
        chartFiles(
          'chart',
          {},
          { 'widget.yaml': widget, 'a.yaml': '{ apiVersion: v1, kind: ConfigMap, metadata: { name: a } }' },
        ),
        [`--kubeconfig=${server.kubeconfig}`],
      );
      expect(readFileSync(project.path('main.ts'), 'utf8')).toMatch(
        /kubernetesVersion: '1\.\d+\.\d+',\n +apiVersions: \[.*Widget'\]/,
      );
      project.synth();
      expect(project.objects().map(({ kind }) => kind)).toContain('Widget');
    } finally {
      await server.stop();
    }
  },
);
