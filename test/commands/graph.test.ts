import { createProject, mainTs } from '../support/project';

const MAIN = mainTs(
  `
const chart = (scope, id) => {
  const made = new Chart(scope, id, { namespace: 'shop' });
  new ApiObject(made, 'config', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: id } });
  return made;
};
const prod = new Cluster(app, 'prod');
const [db, api, web, between] = [chart(prod, 'db'), chart(prod, 'api'), chart(prod, 'web'), new Chart(prod, 'empty')];
api.addDependency(db);
between.addDependency(api);
web.addDependency(between);
chart(new Cluster(app, 'dev'), 'web');
`,
  "{ repo: { url: 'https://git.example.com/me/homelab.git' } }",
);

test('the tree shows stages in order, and what each Application waits for', () => {
  const project = createProject({ 'main.ts': MAIN });
  expect(project.cli(['graph', '--cluster', 'prod'])).toMatchObject({
    status: 0,
    stdout: `cluster prod
├─ 1. kubectl apply
│  └─ 2 namespaces
├─ 2. seed Job
│  ├─ Application argocd/root
│  └─ AppProject argocd/gitops
├─ 3. Application root, wave 1
│  └─ Application db  1 object in shop
├─ 4. Application root, wave 2
│  └─ Application api  1 object in shop
│     └─ after db: addDependency
└─ 5. Application root, last wave
   └─ Application web  1 object in shop
      └─ after api: addDependency
`,
  });
  expect(project.cli(['graph']).stdout.match(/^cluster .*/gm)).toEqual(['cluster prod', 'cluster dev']);
  expect(project.dist()).toEqual({});
});

test('Mermaid has a box for each cluster and stage, and an arrow for each dependency', () => {
  const { stdout } = createProject({ 'main.ts': MAIN }).cli(['graph', '--format', 'mermaid']);
  const names = new Map(Array.from(stdout.matchAll(/(n\d+)\["(.*?)(?:<br>|")/g), ([, id, name]) => [id, name]));
  const arrows = Array.from(stdout.matchAll(/(n\d+) -->\|"addDependency"\| (n\d+)/g), ([, from, to]) => [
    names.get(from),
    names.get(to),
  ]);
  expect(arrows).toEqual([
    ['Application db', 'Application api'],
    ['Application api', 'Application web'],
  ]);
  expect(stdout).toMatch(/^flowchart TD\n {2}subgraph c0\["cluster prod"\]\n {4}subgraph c0s0\["kubectl apply"\]/);
  expect(stdout.match(/subgraph/g)).toHaveLength(stdout.match(/^ +end$/gm).length);
});

test('a name stays text in Mermaid', () => {
  const role = `{ apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a"]-->b' } }`;
  const { stdout } = createProject({ 'main.ts': mainTs(`new ApiObject(new Chart(app, 'odd'), 'a', ${role});`) }).cli([
    'graph',
    '--mermaid',
  ]);
  expect(stdout).toContain('["Thing a#34;#93;--#62;b"]');
});
