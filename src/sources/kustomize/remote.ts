// What an entry of `resources` stands for if it is not on disk, by kustomize's rules.

import { InputError } from '../../base/errors/finding';
import type { RemoteBase, RemoteFile } from '../../model/pins';

export type RemoteEntry = RemoteFile | (RemoteBase & { readonly path: string });

const HOST = /^(?:file:\/\/|(?:https?|ssh):\/\/[^/]+\/|[a-z][\w-]*@[^:/]+[:/]|github\.com[:/])/i;
/** Each divides the repository from the path inside it. */
const DIVISIONS = [/^(.*?_git\/[^/]*)(.*)$/, /^(.*?)\/\/(.*)$/, /^(.*?\.git)(\/.*|)$/];

/** Undefined for a path. */
export function parseRemote(entry: string): RemoteEntry | undefined {
  const [address, query = ''] = entry.replace(/^git::/i, '').split(/\?(.*)/s);
  const [host] = HOST.exec(address) ?? [];
  if (!host) return undefined;
  if (/^https?:\/\/[^/]*@|^ssh:\/\/[^/]*:[^/]*@/i.test(host))
    throw new InputError({
      message: 'a URL holds credentials, which the lock file would commit',
      fix: "take them out, and give them to git's credential helper",
    });
  const rest = address.slice(host.length);
  const parameters = new URLSearchParams(query);
  const ref = parameters.get('ref') || parameters.get('version');
  const marked = DIVISIONS.map((division) => division.exec(rest)).find(Boolean);
  // kustomize asks the server first and then tries git. We go by the URL's form, so that it needs no network.
  const isFile = /\.(ya?ml|json)$/.test(rest) || !(marked || ref || /\/(github|gitlab)\.com\/$/.test(host));
  if (/^https?:/i.test(entry) && isFile) return { url: entry };
  const byLength = /^file:/i.test(host) ? undefined : /^([^/]+\/[^/]+)(.*)$/.exec(rest);
  const [, repo = rest, path = ''] = marked ?? byLength ?? [];
  if (/\s/.test(`${repo}${ref}`) || ref?.startsWith('-'))
    throw new InputError({ message: `${entry} is no URL of a repository`, fix: 'write it as URL//PATH?ref=TAG' });
  return {
    repo: host.replace(/^github\.com[:/]/i, 'https://github.com/') + repo,
    ref: ref || 'HEAD',
    path: path.replace(/^\/+/, ''),
  };
}
