// Regenerates imports/ from upstream CRDs.
//   npm run imports                      from the addresses in cdk8s.yaml
//   npm run imports -- FOLDER [OUTPUT]   from the YAML files in a folder

import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { cdk8sImport } from './imports/cdk8s-import.mts';
import { loadCrds, selectCrd } from './imports/crds.mts';
import { slimModule } from './imports/slim.mts';
import { writeCrdTables } from './schema-tables.mts';

/** The kinds and versions that the charts use. A kind's first version gets the plain class name. */
const CONSTRUCTS = {
  'argoproj.io': { Application: ['v1alpha1'], ApplicationSet: ['v1alpha1'], AppProject: ['v1alpha1'] },
  'cert-manager.io': { Certificate: ['v1'] },
  'cilium.io': { CiliumL2AnnouncementPolicy: ['v2alpha1'], CiliumLoadBalancerIPPool: ['v2', 'v2alpha1'] },
  'gateway.networking.k8s.io': { Gateway: ['v1'], GRPCRoute: ['v1'], HTTPRoute: ['v1'] },
  'kiali.io': { Kiali: ['v1alpha1'] },
  'networking.istio.io': { EnvoyFilter: ['v1alpha3'], Gateway: ['v1'], VirtualService: ['v1'] },
  'security.istio.io': { PeerAuthentication: ['v1'] },
  'telemetry.istio.io': { Telemetry: ['v1'] },
  'traefik.io': { IngressRoute: ['v1alpha1'], Middleware: ['v1alpha1'] },
};

const root = fileURLToPath(new URL('..', import.meta.url));
// npm runs scripts in the package's folder, and says in INIT_CWD where the user stood.
const [folder, output = resolve(root, 'imports')] = process.argv
  .slice(2)
  .map((path) => resolve(process.env.INIT_CWD ?? '.', path));
const crds = await loadCrds(folder, resolve(root, 'cdk8s.yaml'));

const files = new Map();
const used = Object.entries(CONSTRUCTS).flatMap(([group, kinds]) =>
  Object.entries(kinds).map(([kind, versions]) => selectCrd(crds, group, kind, versions)),
);
for (const [name, source] of cdk8sImport(used)) files.set(name, slimModule(source));

const argoCdCrds = Object.keys(CONSTRUCTS['argoproj.io']).map((kind) => selectCrd(crds, 'argoproj.io', kind));
files.set('data/argocd-crds.json', `${JSON.stringify(argoCdCrds)}\n`);

for (const [name, content] of files) {
  const path = resolve(output, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  console.log(`${name}  ${Math.ceil(content.length / 1024)} KiB`);
}
writeCrdTables(crds, resolve(output, 'data/schemas'));
