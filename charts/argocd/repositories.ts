import { getPath, shortHash, badProps, type Data } from 'argosmith/kit';
import type { Construct } from 'constructs';
import { addObject } from '../shared/objects';
import type { Repository } from './props/repository';

const GITHUB_APP = ['githubAppID', 'githubAppPrivateKey'] as const;

export function addRepositories(scope: Construct, repositories: readonly Repository[], values: Data): void {
  const knownHosts = ['knownHosts', 'extraHosts']
    .map((key) => getPath(values, ['configs', 'ssh', key]) ?? '')
    .join('\n');
  const names = new Set<string>();
  repositories.forEach((repository, index) => {
    const { url: exact, urlPrefix, name: given, knownHosts: _knownHosts, ...fields } = repository;
    const url = exact ?? urlPrefix ?? '';
    const name = given ?? `${urlPrefix ? 'creds' : 'repo'}-${slugOf(url)}`;
    const problem =
      problemOf(repository, url, knownHosts) ??
      (names.has(name) ? ['repeats an earlier entry', 'remove one'] : undefined);
    if (problem) badProps(scope.node.path, `repositories[${index}] ${problem[0]}`, problem[1]);
    names.add(name);

    // Only a Helm repository in an OCI registry is named without a scheme.
    const isRegistry = !/:\/\/|@/.test(url);
    const type = fields.type ?? (isRegistry ? 'helm' : 'git');
    const data = Object.entries({
      ...fields,
      url,
      type,
      enableOCI: fields.enableOCI ?? ((isRegistry && type === 'helm') || undefined),
      username: fields.username ?? (fields.password && 'git'),
      // helm adds each repository of a chart's dependencies by its name, and refuses a second one without.
      name: exact && type === 'helm' ? name : undefined,
    }).filter(([, value]) => value !== undefined);
    const labels = { 'argocd.argoproj.io/secret-type': urlPrefix ? 'repo-creds' : 'repository' };
    addObject(
      scope,
      'Secret',
      { name, labels },
      { stringData: Object.fromEntries(data.map(([key, value]) => [key, String(value)])) },
    );
  });
}

function slugOf(url: string): string {
  const words =
    url
      .toLowerCase()
      .replace(/^\w+:\/\/|^[\w.-]+@|\.git$/g, '')
      .match(/[a-z0-9]+/g) ?? [];
  return `${words.join('-').slice(-40).replace(/^-/, '')}-${shortHash(url).slice(0, 6)}`;
}

const PUBLIC_FORGES = [
  'github.com',
  'ssh.github.com',
  'gitlab.com',
  'bitbucket.org',
  'ssh.dev.azure.com',
  'vs-ssh.visualstudio.com',
];

function problemOf(
  repository: Repository,
  url: string,
  knownHosts: string,
): [message: string, fix: string] | undefined {
  const { username, password, sshPrivateKey } = repository;
  if (Boolean(repository.url) === Boolean(repository.urlPrefix))
    return ['needs exactly one of url and urlPrefix', 'give url for one repository, or urlPrefix for many'];
  const app = GITHUB_APP.filter((key) => repository[key] !== undefined);
  const mentionsApp = app.length > 0 || repository.githubAppInstallationID || repository.githubAppEnterpriseBaseUrl;
  if (mentionsApp && app.length < GITHUB_APP.length)
    return ['has only part of a GitHub App', `give both ${GITHUB_APP.join(' and ')}`];
  if ([password, sshPrivateKey, app[0]].filter(Boolean).length > 1)
    return ['has more than one kind of credentials', 'keep one of password, sshPrivateKey and a GitHub App'];
  if (username && !password) return ['has a username but no password', 'add password'];

  const [, sshHost, port] =
    /^ssh:\/\/(?:[^@/]+@)?([^:/]+)(?::(\d+))?/.exec(url) ?? /^[\w.-]+@([\w.-]+):/.exec(url) ?? [];
  if (!sshHost)
    return sshPrivateKey || repository.knownHosts
      ? ['has SSH settings, but not an SSH URL', 'use a URL such as git@git.example.com:me/repo.git']
      : undefined;
  if (!sshPrivateKey && (password || app.length > 0))
    return ['has an SSH URL, which takes only sshPrivateKey', 'give sshPrivateKey, or use the https URL'];
  const entry = port && port !== '22' ? `[${sshHost}]:${port}` : sshHost;
  // A hashed or wildcard entry may be for any host.
  const isKnown =
    PUBLIC_FORGES.includes(sshHost) ||
    knownHosts.split(/[\s,]+/).some((word) => word === entry || /^\|1\||\*/.test(word));
  return isKnown
    ? undefined
    : [
        `is on ${entry}, whose SSH key Argo CD does not know`,
        `set knownHosts to the output of: ssh-keyscan ${port ? `-p ${port} ` : ''}${sshHost}`,
      ];
}
