import { createProject } from '../../support/project';

/** A chart with a CRD, whose second version renames a value and a field. */
export function demoChart(folder, major = 1) {
  const [count, field] = major === 1 ? ['replicaCount', 'repoURL'] : ['replicas', 'source'];
  const spec = {
    type: 'object',
    required: [field],
    properties: { [field]: { type: 'string', description: 'Where it comes from.' } },
  };
  return {
    [`${folder}/Chart.yaml`]: `apiVersion: v2\nname: demo\nversion: ${major}.0.0\n`,
    [`${folder}/values.yaml`]: `# -- How many pods run.\n${count}: 1\nresources: {}\npassword: ""\n`,
    [`${folder}/templates/all.yaml`]: `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Values.nameOverride | default "demo" }}
spec:
  replicas: {{ .Values.${count} }}
  selector:
    matchLabels: {app: demo}
  template:
    metadata:
      labels: {app: demo}
    spec:
      containers:
        - name: demo
          image: example.com/demo:1
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
{{- with .Values.password }}
---
apiVersion: v1
kind: Secret
metadata: {name: demo}
stringData: {password: {{ quote . }}}
{{- end }}
`,
    [`${folder}/crds/links.yaml`]: JSON.stringify({
      apiVersion: 'apiextensions.k8s.io/v1',
      kind: 'CustomResourceDefinition',
      metadata: { name: 'links.example.com' },
      spec: {
        group: 'example.com',
        scope: 'Namespaced',
        names: { kind: 'Link', plural: 'links' },
        versions: [
          {
            name: 'v1',
            served: true,
            storage: true,
            schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
          },
        ],
      },
    }),
  };
}

/** With the tsconfig of release 0.1.0, which includes main.ts alone. */
export function typedProject(files) {
  const compilerOptions = { module: 'preserve', strict: true, skipLibCheck: true, noEmit: true, lib: ['es2022'] };
  const tsconfig = `{\n  // Ours\n  "compilerOptions": ${JSON.stringify(compilerOptions)},\n  "include": ["main.ts"]\n}\n`;
  const project = createProject({ 'tsconfig.json': tsconfig, ...files });
  const { status, output } = project.cli(['types']);
  if (status !== 0) throw new Error(output);
  return project;
}
