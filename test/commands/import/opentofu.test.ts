// Real OpenTofu installs, the import takes over, and the API server says what changed.

import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { API_SERVER_PROGRAMS, startApiServer } from '../../support/api-server';
import { REPO, tempFolder } from '../../support/files';
import { startProcess } from '../../support/processes';
import { describeWith, findProgram, mustRun, upstreamChart } from '../../support/programs';
import { createProject } from '../../support/project';
import { runSeedJob } from '../../support/seed';
import { IMPORT } from './support';

const SECRETS = {
  password: 'correct horse',
  token: 'Zx81-kQp0_vv72Lm',
  webhook: 'plain words',
  database: 'db-Pa55,w0rd',
};

const SMALL_CHART = {
  'Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0\n',
  'values.yaml': 'limit: 1\nhosts: []\ngreeting: ""\nauth: { key: "", word: "" }\n',
  'templates/all.yaml': `apiVersion: v1
kind: Secret
metadata: { name: {{ .Release.Name }} }
data: { key: {{ .Values.auth.key | b64enc | quote }}, word: {{ .Values.auth.word | b64enc | quote }} }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: {{ .Release.Name }} }
spec:
  selector: { matchLabels: { app: shop } }
  template:
    metadata: { labels: { app: shop } }
    spec:
      containers:
        - { name: shop, image: example.com/shop:1, args: ["{{ .Values.limit }}", {{ join "+" .Values.hosts | quote }}, {{ .Values.greeting | quote }}] }
`,
};

const common = (chart) => `
terraform {
  required_providers {
    helm       = { source = "registry.terraform.io/hashicorp/helm" }
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}
variable "secrets" {
  type      = map(string)
  sensitive = true
}
resource "kubernetes_namespace_v1" "shop" {
  metadata {
    name   = "shop"
    labels = { team = "web" }
  }
}
resource "helm_release" "shop" {
  name          = "front"
  namespace     = kubernetes_namespace_v1.shop.metadata[0].name
  chart         = ${JSON.stringify(chart)}
  wait          = false
  values        = [yamlencode({ greeting = "it's $\${x}" }), yamlencode({ auth = { word = var.secrets.webhook } })]
  set           = [{ name = "limit", value = "10000000" }]
  set_list      = [{ name = "hosts", value = ["a", "b"] }]
  set_sensitive = [{ name = "auth.key", value = replace(var.secrets.database, ",", "\\\\,") }]
}
resource "kubernetes_secret" "token" {
  metadata {
    name      = "token"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  data        = { token = var.secrets.token, pem = "two\\nlines\\n" }
  binary_data = { encoded = base64encode("ünï") }
}
resource "kubernetes_service_v1" "web" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.shop.metadata[0].name
  }
  spec {
    port { port = 80 }
  }
}
resource "kubernetes_ingress_v1" "web" {
  metadata {
    name      = "web"
    namespace = "shop"
  }
  spec {
    rule {
      host = "shop.example.com"
      http {
        path {
          path      = "/"
          path_type = "Prefix"
          backend {
            service {
              name = kubernetes_service_v1.web.metadata[0].name
              port { number = 80 }
            }
          }
        }
      }
    }
  }
}
`;

const argocd = (chart) => `
resource "helm_release" "argocd" {
  name             = "argo-cd"
  namespace        = "argocd"
  create_namespace = true
  chart            = ${JSON.stringify(chart)}
  wait             = false
  values           = [<<-EOT
    server:
      extraArgs: [--insecure]
    configs:
      secret:
        argocdServerAdminPassword: \${bcrypt(var.secrets.password)}
  EOT
  ]
  set           = [{ name = "controller.replicas", value = "2" }, { name = "configs.cm.timeout\\\\.reconciliation", value = "30s" }]
  set_sensitive = [{ name = "configs.secret.githubSecret", value = var.secrets.webhook }]
}
`;

const APPLICATION = `
resource "kubernetes_manifest" "guestbook" {
  manifest = {
    apiVersion = "argoproj.io/v1alpha1"
    kind       = "Application"
    metadata   = { name = "guestbook", namespace = "argocd" }
    spec = {
      project     = "default"
      source      = { repoURL = "https://git.example.com/me/apps.git", path = "guestbook", targetRevision = "main" }
      destination = { server = "https://kubernetes.default.svc", namespace = "shop" }
    }
  }
}
`;

const NOW = '2025-01-01T00:00:00Z';
const DONE = {
  status: {
    startTime: NOW,
    completionTime: NOW,
    succeeded: 1,
    conditions: ['SuccessCriteriaMet', 'Complete'].map((type) => ({ type, status: 'True' })),
  },
};

/** There are no pods, so this does the work of the chart's hook Job and marks it as done. */
const FINISH_HOOK = `
k="kubectl --kubeconfig=$0 --cache-dir=$1 -n argocd"
until $k get job argo-cd-argocd-redis-secret-init; do sleep 1; done
$k create secret generic argocd-redis --from-literal=auth=made-in-the-cluster
$k patch job argo-cd-argocd-redis-secret-init --subresource=status --type=merge -p '${JSON.stringify(DONE)}'`;

/** A project that is also Terraform's folder, with the providers from beside tofu and no registry. */
function workspace(server, files) {
  const project = createProject({
    'package.json': JSON.stringify({ dependencies: { argosmith: `file:${REPO}` } }),
    ...files,
  });
  const plugins = join(dirname(realpathSync(findProgram('tofu'))), '../plugins');
  const settings = tempFolder({
    tofurc: `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(plugins)} }\n}\n`,
  });
  const env = {
    ...project.env,
    TF_CLI_CONFIG_FILE: join(settings, 'tofurc'),
    KUBE_CONFIG_PATH: server.kubeconfig,
    TF_VAR_secrets: JSON.stringify(SECRETS),
  };
  const tofu = (...args) => mustRun('tofu', args, { cwd: project.dir, env });
  project.git('init', '-q');
  tofu('init');
  return { ...project, tofu, tofuEnv: env };
}

/** What a restart or a new password would show in. */
function snapshot(server) {
  const { items } = server.get('deployments,statefulsets,secrets,ingresses,configmaps', '-A');
  const own = items.filter(
    ({ metadata }) => /^(shop|argocd)$/.test(metadata.namespace) && !metadata.name.includes('seed'),
  );
  return Object.fromEntries(
    own.map(({ kind, metadata, spec, data, type }) => [
      `${kind} ${metadata.namespace}/${metadata.name}`,
      { uid: metadata.uid, spec, data, type },
    ]),
  );
}

function takeOver(server, project) {
  const before = snapshot(server);
  const result = project.cli([...IMPORT, '-'], { input: project.tofu('show', '-json') });
  expect(result).toMatchObject({ status: 0 });
  project.synth();
  expect(server.kubectl(['apply', '-f', 'dist'], { cwd: project.dir })).toMatchObject({ status: 0 });
  expect(snapshot(server)).toEqual(before);

  project.git('add', '-A');
  const exposed = project.git('diff', '--cached') + result.output;
  for (const secret of [...Object.values(SECRETS), '$2a$']) expect(exposed).not.toContain(secret);

  const [forget] = /terraform state rm( \\\n.*?(?= \\|\n))+/.exec(result.stdout);
  mustRun('sh', ['-c', forget.replace('terraform', 'tofu')], { cwd: project.dir, env: project.tofuEnv });
  expect(project.tofu('state', 'list').trim()).toBe('kubernetes_service_v1.web');
  expect(snapshot(server)).toEqual(before);
  return before;
}

function withServer(test) {
  return async () => {
    const server = await startApiServer();
    try {
      await test(server);
    } finally {
      await server.stop();
    }
  };
}

const PROGRAMS = ['tofu', 'helm', ...API_SERVER_PROGRAMS];

describeWith(PROGRAMS, 'leaving OpenTofu', () => {
  test(
    'a release, a Secret and an Ingress are adopted unchanged, and a plan gives the same program as the state',
    withServer((server) => {
      const project = workspace(server, { 'main.tf': common(tempFolder(SMALL_CHART)) });
      project.tofu('plan', '-out=first.tfstate');
      const fromPlan = createProject();
      expect(fromPlan.cli([...IMPORT, '-'], { input: project.tofu('show', '-json', 'first.tfstate') })).toMatchObject({
        status: 0,
      });
      project.tofu('apply', 'first.tfstate');

      expect(takeOver(server, project)['Deployment shop/front'].spec.template.spec.containers[0].args).toEqual([
        '10000000',
        'a+b',
        "it's ${x}",
      ]);
      fromPlan.synth();
      expect(fromPlan.dist()).toEqual(project.dist());
    }),
    300_000,
  );
});

describeWith([...PROGRAMS, 'ARGOSMITH_CHARTS'], 'leaving OpenTofu with the argo-cd chart', () => {
  test(
    'no workload and no Secret changes',
    withServer(async (server) => {
      const project = workspace(server, {
        'main.tf': common(tempFolder(SMALL_CHART)) + argocd(upstreamChart('argo-cd-10.1.1')),
      });
      const finishJob = startProcess('sh', ['-c', FINISH_HOOK, server.kubeconfig, tempFolder()]);
      try {
        project.tofu('apply', '-auto-approve');
      } finally {
        await finishJob.stop();
      }
      project.write({ 'application.tf': APPLICATION });
      project.tofu('apply', '-auto-approve', '-target=kubernetes_manifest.guestbook');
      const application = server.get('application', 'guestbook', '-n', 'argocd');

      const objects = takeOver(server, project);
      expect(Object.keys(objects['Secret argocd/argocd-secret'].data)).toEqual([
        'admin.password',
        'admin.passwordMtime',
        'webhook.github.secret',
      ]);
      expect(objects['Secret argocd/argocd-redis']).toBeDefined();
      expect(objects['StatefulSet argocd/argo-cd-argocd-application-controller'].spec.replicas).toBe(2);
      expect(
        runSeedJob(
          server,
          project.objects().find(({ kind, metadata }) => kind === 'Job' && metadata.name.includes('seed')),
        ),
      ).toMatchObject({ status: 0 });
      expect(server.get('application', 'guestbook', '-n', 'argocd')).toMatchObject({
        spec: application.spec,
        metadata: { uid: application.metadata.uid },
      });
    }),
    600_000,
  );
});
