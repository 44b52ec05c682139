// The tags of a public image, by the OCI distribution API.

import { EnvHttpProxyAgent, fetch, type Response } from 'undici';

const TIMEOUT_MS = 20_000;
const MAX_PAGES = 100;

export async function tagsOf(repository: string): Promise<string[]> {
  // undici warns that its proxy agent is experimental, which is of no use to the user.
  process.removeAllListeners('warning');
  const dispatcher = new EnvHttpProxyAgent();
  const get = (url: URL, token?: string): Promise<Response> =>
    fetch(url, {
      dispatcher,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
  const tags: string[] = [];
  let url: URL | undefined = listUrlOf(repository);
  let token: string | undefined;
  try {
    for (let page = 0; url && page < MAX_PAGES; page++) {
      const response: Response = await get(url, token);
      const tokenUrl: URL | undefined = response.status === 401 && !token ? tokenUrlOf(response) : undefined;
      if (tokenUrl) {
        const granted = await bodyOf<{ token?: string; access_token?: string }>(await get(tokenUrl));
        token = granted.token ?? granted.access_token;
        continue;
      }
      tags.push(...((await bodyOf<{ tags?: string[] | null }>(response)).tags ?? []));
      const next = /<([^>]+)>;\s*rel="?next/.exec(response.headers.get('link') ?? '')?.[1];
      url = next === undefined ? undefined : new URL(next, url);
    }
    return tags;
  } finally {
    await dispatcher.destroy();
  }
}

/** As for container runtimes, a name without a host is Docker Hub's, and loopback has no TLS. */
function listUrlOf(repository: string): URL {
  const [first, ...rest] = repository.split('/');
  const [host, path] = /[.:]|^localhost$/.test(first) ? [first, rest.join('/')] : ['docker.io', repository];
  const scheme = /^(localhost|127\.0\.0\.1)(:|$)/.test(host) ? 'http' : 'https';
  return new URL(`${scheme}://${host === 'docker.io' ? 'registry-1.docker.io' : host}/v2/${path}/tags/list?n=1000`);
}

/** Many registries give a token to anyone who asks, and nothing without one. */
function tokenUrlOf(response: Response): URL | undefined {
  const challenge = response.headers.get('www-authenticate') ?? '';
  const { realm, ...query } = Object.fromEntries(
    Array.from(challenge.matchAll(/(\w+)="([^"]*)"/g), ([, key, value]) => [key, value]),
  );
  return /^bearer /i.test(challenge) && realm ? new URL(`?${new URLSearchParams(query)}`, realm) : undefined;
}

async function bodyOf<T>(response: Response): Promise<T> {
  if (!response.ok) throw new Error(`HTTP status ${response.status}`);
  return (await response.json()) as T;
}
