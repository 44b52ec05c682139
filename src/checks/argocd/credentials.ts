import { groupBy } from '../../base/data';
import { describe } from '../../model/object';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Rule } from '../rule';
import { secretText } from '../secret-content';
import { applicationSpecs, isTemplated, secretTypeOf, secretsOfType, sourcesOf } from './applications';
import { normalizeGitUrl } from './matching';

interface Credential {
  readonly secret: Field;
  readonly url: string;
  readonly isPrefix: boolean;
  readonly project: string;
}

/** Argo CD clones without credentials, and fails, when a Secret's URL is almost that of the source. */
export const argocdCredentials: Rule = {
  name: 'argocd-credentials',
  check(inventory, report) {
    const credentials = credentialsOf(inventory);
    if (credentials.length === 0 || credentials.some(({ url }) => url === '')) return;
    const byUrl = groupBy(credentials, ({ url }) => normalizeGitUrl(url));
    const byPlace = groupBy(credentials, ({ url }) => placeOf(url));
    const home = inventory.input.app?.model.argocd?.namespace;
    const used = new Set<Credential>();
    const misses: { url: Field; near: Credential }[] = [];

    for (const spec of applicationSpecs(inventory)) {
      for (const url of sourcesOf(spec)
        .map((source) => source.get('repoURL'))
        .filter((field) => field.text && !isTemplated(field))) {
        const normal = normalizeGitUrl(url.text);
        const applies = ({ secret, project, isPrefix }: Credential, prefix: string): boolean =>
          (isPrefix || (prefix === normal && ['', spec.get('project').text].includes(project))) &&
          inventory.namespaceOf(secret) === (home ?? inventory.namespaceOf(secret));
        const matching = prefixesOf(normal).flatMap(
          (prefix) => byUrl.get(prefix)?.filter((credential) => applies(credential, prefix)) ?? [],
        );
        for (const credential of matching) used.add(credential);
        const place = placeOf(url.text);
        const near = prefixesOf(place)
          .filter((prefix) => prefix === place || place[prefix.length] === '/')
          .map((prefix) => byPlace.get(prefix)?.[0])
          .findLast(Boolean);
        if (matching.length === 0 && near) misses.push({ url, near });
      }
    }
    for (const { url, near } of misses) {
      const cause = `is ${show(url)}, and Argo CD will not use the credentials in ${describe(near.secret.resource.object)}, which are for almost that URL`;
      // Credentials that serve another source are not a slip, and this repository may be public.
      report(url, cause, fixFor(url.text, near, home), used.has(near) ? 'warning' : 'error');
    }
  },
};

/** A URL that is secret or encrypted is given as empty. */
function credentialsOf(inventory: Inventory): Credential[] {
  return secretsOfType(inventory, 'repository', 'repo-creds').map((secret) => ({
    secret,
    url: secretText(secret, 'url') ?? '',
    isPrefix: secretTypeOf(secret).text === 'repo-creds',
    project: secretText(secret, 'project') ?? '',
  }));
}

/** Host and path, without the parts in which people's spellings of one repository differ. */
function placeOf(url: string): string {
  return normalizeGitUrl(url.replace(/\/+$/, '')).replace(
    /^(?:[a-z+]+:\/\/)?(?:[^/@]*@)?(?:www\.)?([^/:]*)(?::\d+)?/,
    '$1',
  );
}

function prefixesOf(text: string): string[] {
  return Array.from(text.slice(0, 2048), (_character, index) => text.slice(0, index + 1));
}

function fixFor(url: string, near: Credential, home: string | undefined): string {
  if (home && near.secret.resource.object.metadata.namespace !== home)
    return `move the Secret to the namespace ${home}`;
  if (near.project && normalizeGitUrl(url) === normalizeGitUrl(near.url))
    return "they are for another project only; change the Secret's project or the Application's";
  if (!near.isPrefix && placeOf(url) !== placeOf(near.url))
    return 'give them the full URL, or make them credentials for a prefix (secret-type repo-creds)';
  return 'spell both URLs alike: scheme, user, port and a trailing slash all count';
}
