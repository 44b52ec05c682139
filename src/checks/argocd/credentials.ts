import { groupBy } from '../../base/data';
import { isBuiltIn } from '../../model/kinds';
import { describe } from '../../model/object';
import { show, type Field } from '../field';
import type { Inventory } from '../inventory';
import type { Report, Rule } from '../rule';
import { keysOf, secretText } from '../secret-content';
import {
  SECRET_TYPE,
  applicationSpecs,
  isTemplated,
  oncePerUrl,
  secretTypeOf,
  secretsOfType,
  sourcesOf,
} from './applications';
import { normalizeGitUrl } from './matching';

interface Credential {
  readonly secret: Field;
  readonly url: string;
  readonly isPrefix: boolean;
  readonly project: string;
}

/** Where a SealedSecret, an ExternalSecret or their like has the labels of the Secret that it stands for. */
const SECRET_LABELS = [
  'metadata',
  'spec.template.metadata',
  'spec.target.template.metadata',
  'spec.secretTemplates[]',
].map((path) => `${path}.labels`);
const SSH_URL = /^(?:ssh:\/\/|[^/:]*@[^@]+$)/;

/**
 * Argo CD clones without credentials, and fails, when a Secret's URL is almost that of the source, or SSH has no key.
 */
export const argocdCredentials: Rule = {
  name: 'argocd-credentials',
  check(inventory, report) {
    const credentials = credentialsOf(inventory);
    if (credentials.some(({ url }) => url === '')) return;
    const byUrl = groupBy(credentials, ({ url }) => normalizeGitUrl(url));
    const byPlace = groupBy(credentials, ({ url }) => placeOf(url));
    const home = inventory.input.app?.model.argocd?.namespace;
    const used = new Set<Credential>();
    const keyless: Field[] = [];
    const misses: { url: Field; near: Credential }[] = [];

    for (const spec of applicationSpecs(inventory)) {
      for (const url of sourcesOf(spec)
        .map((source) => source.get('repoURL'))
        .filter((field) => field.text && !isTemplated(field))) {
        const normal = normalizeGitUrl(url.text);
        const applies = ({ secret, project, isPrefix }: Credential, prefix: string): boolean =>
          (isPrefix || (prefix === normal && ['', spec.get('project').text].includes(project))) &&
          inventory.namespaceOf(secret) === (home ?? inventory.namespaceOf(secret));
        const matching = prefixesIn(byUrl, normal).flatMap(
          (prefix) => byUrl.get(prefix)?.filter((credential) => applies(credential, prefix)) ?? [],
        );
        for (const credential of matching) used.add(credential);
        const place = placeOf(url.text);
        const near = prefixesIn(byPlace, place)
          .filter((prefix) => prefix === place || place[prefix.length] === '/')
          .map((prefix) => byPlace.get(prefix)?.[0])
          .findLast(Boolean);
        if (matching.length === 0 && near) misses.push({ url, near });
        else if (SSH_URL.test(url.text) && !matching.some(({ secret }) => keysOf(secret).includes('sshPrivateKey')))
          keyless.push(url.parent as Field);
      }
    }
    if (home) for (const url of oncePerUrl(keyless)) reportKeyless(url, home, inventory, report);
    for (const { url, near } of misses) {
      const cause = `is ${show(url)}, and Argo CD will not use the credentials in ${describe(near.secret.resource.object)}, which are for almost that URL`;
      // Credentials that serve another source are not a slip, and this repository may be public.
      report(url, cause, fixFor(url.text, near, home), used.has(near) ? 'warning' : 'error');
    }
  },
};

/** Only for an Argo CD that the app installs, and where nothing else is known to bring repository Secrets. */
function reportKeyless(url: Field, home: string, inventory: Inventory, report: Report): void {
  const isDeclared = inventory.input.existing.some(
    ({ kind, namespace = home }) => kind === 'Secret' && namespace === home,
  );
  const isOperated = inventory.objects.some(
    (root) =>
      !isBuiltIn(root.resource.object) &&
      SECRET_LABELS.some((path) => root.select(path).some((labels) => labels.entry(SECRET_TYPE).isSet)),
  );
  if (isDeclared || isOperated) return;
  report(
    url,
    `is ${show(url)}, and Argo CD has no key for it; SSH needs one even for a public repository`,
    "use the https URL, or give ArgoCd repositories: [{ url, sshPrivateKey: SecretValue.fromFile('deploy-key') }]; " +
      `if the cluster has its Secret, give the app existing: [{ kind: 'Secret', namespace: '${home}', name }]`,
  );
}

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

/** The starts of `text` that are keys of `index`, shortest first. */
function prefixesIn(index: ReadonlyMap<string, unknown>, text: string): string[] {
  if (index.size === 0) return [];
  return Array.from(text.slice(0, 2048), (_character, at) => text.slice(0, at + 1)).filter((start) => index.has(start));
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
