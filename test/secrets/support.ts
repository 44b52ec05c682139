import { cpSync } from 'node:fs';
import { generateAgeKey } from '../../src/secrets/age';
import { decoded } from '../support/app';
import { createProject, mainTs } from '../support/project';

export const REPO_URL = 'https://git.example.com/me/lab.git';

/** Made on first use, since each takes a process. */
const keys = {};
export const keyOf = (person) => (keys[person] ??= generateAgeKey());
export const as = (person, env = {}) => ({ env: { SOPS_AGE_KEY: keyOf(person).identity, ...env } });
export const recipients = (...people) =>
  `ageRecipients: ${JSON.stringify(people.map((each) => keyOf(each).recipient))}`;

const HELPERS = `
const object = (id, fields, scope: any = app, namespace = 'shop') => new ApiObject(new Chart(scope, id, { namespace }), 'o', fields);
const secret = (name, stringData, scope: any = app, namespace = 'shop') =>
  object(name, { apiVersion: 'v1', kind: 'Secret', metadata: { name }, stringData }, scope, namespace);
`;

/** A main.ts with `object(id, fields)` and `secret(name, stringData)`. */
export function program(body, appProps = '') {
  return { 'main.ts': mainTs(HELPERS + body, `{ repo: { url: '${REPO_URL}' }, ${appProps} }`) };
}

export function withSecretHelpers(project) {
  return {
    ...project,
    /** The content of a local Secret, if it has a file here. */
    local(name) {
      const found = project.objects().find(({ kind, metadata }) => kind === 'Secret' && metadata.name === name);
      return found && decoded(found);
    },
    secret: (args, extra) => project.cli(['secret', ...args.split(' ')], extra),
    commit() {
      project.git('add', '-A');
      project.git('commit', '-q', '--allow-empty', '-m', 'Change');
    },
  };
}

export const projectOf = (files) => withSecretHelpers(createProject(files));

export function repositoryOf(files) {
  const project = projectOf(files);
  project.git('init', '-q', '-b', 'main');
  return project;
}

/** Commits, and clones the result. */
export function cloneOf(origin) {
  origin.commit();
  const clone = repositoryOf({});
  clone.git('remote', 'add', 'origin', origin.dir);
  clone.git('fetch', '-q', 'origin');
  clone.git('checkout', '-qf', '-B', 'main', 'origin/main');
  return clone;
}

export function copyOf(folder) {
  const project = projectOf({});
  cpSync(folder, project.dir, { recursive: true });
  return project;
}

export const failure = (status, text) => ({ status, stderr: expect.stringContaining(text) });

/** The source of a Deployment that takes its environment from a Secret. */
export const deploymentUsing = (secretName, name = 'web') =>
  `object('${name}', { apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: '${name}' }, spec: {
    selector: { matchLabels: { app: '${name}' } },
    template: { metadata: { labels: { app: '${name}' } },
      spec: { containers: [{ name: 'a', image: 'example.com/a:1', envFrom: [{ secretRef: { name: '${secretName}' } }] }] } } } });`;
