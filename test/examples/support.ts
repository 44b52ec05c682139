import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { REPO } from '../support/files';
import { createProject } from '../support/project';

const FOLDER = join(REPO, 'examples');
const LEFT_BY_A_RUN = /^(dist|\.argosmith|argosmith\..*)$/;

export const EXAMPLES = readdirSync(FOLDER, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

export const sourceOf = (name) => readFileSync(join(FOLDER, name, 'main.ts'), 'utf8');

/** What it takes to synthesize an example without the network. */
export function needsOf(name) {
  return [
    ...(sourceOf(name).includes('ARGOSMITH_CHARTS') ? ['helm', 'ARGOSMITH_CHARTS'] : []),
    ...(sourceOf(name).includes('new Kustomization(') ? ['kustomize', 'helm'] : []),
    ...(sourceOf(name).includes('sops: true') ? ['sops'] : []),
  ];
}

const VARIABLES = [
  'GIT_TOKEN',
  'HARNESS_DELEGATE_TOKEN',
  'GRAFANA_TOKEN',
  'WORKFLOWS_CLIENT_SECRET',
  'WORKFLOWS_STORAGE_KEY',
  'EDGE_EAST_TOKEN',
  'EDGE_WEST_TOKEN',
];
export const SECRETS = Object.fromEntries(VARIABLES.map((name) => [name, `value-of-${name}`]));

/** A copy of an example as a project of its own, with its environment variables set. */
export function exampleProject(name) {
  const project = createProject();
  cpSync(join(FOLDER, name), project.dir, { recursive: true, filter: (path) => !LEFT_BY_A_RUN.test(basename(path)) });
  Object.assign(project.env, SECRETS);
  return project;
}
