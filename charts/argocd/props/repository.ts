import { objectName, props, repositoryUrl, secretValue, text } from 'argosmith/kit';
import * as v from 'valibot';
import { positive } from '../../shared/props';

const urlOrRegistry = v.union([
  repositoryUrl,
  v.pipe(v.string(), v.regex(/^[\w.-]+(:\d+)?(\/[\w./-]*)?$/, 'use a URL, or for an OCI registry a host and path')),
]);

export const repository = props({
  /**
   * The repository's URL, or the host and path of a Helm repository in an OCI registry.
   * @default none: give `urlPrefix`
   */
  url: v.optional(urlOrRegistry),
  /**
   * Makes these the credentials of every repository whose URL starts with it.
   * @default none: give `url`
   */
  urlPrefix: v.optional(urlOrRegistry),
  /**
   * The Secret's name, and that by which a chart's dependencies can name a Helm repository.
   * @default made from the URL
   */
  name: v.optional(objectName),
  /**
   * What the repository holds.
   * @default 'git', or 'helm' for a URL without a scheme
   */
  type: v.optional(v.picklist(['git', 'helm', 'oci'])),
  /**
   * For a Helm repository in an OCI registry.
   * @default true for a URL without a scheme
   */
  enableOCI: v.optional(v.boolean()),
  /**
   * For an OCI registry without TLS. From Argo CD 3.5 on, a chart's dependencies need this too.
   * @default false
   */
  insecureOCIForceHttp: v.optional(v.boolean()),
  /**
   * The user of `password`.
   * @default 'git' when there is a password
   */
  username: v.optional(v.union([text, secretValue])),
  /**
   * A password or token.
   * @default none
   */
  password: v.optional(secretValue),
  /**
   * The key for an SSH URL.
   * @default none
   */
  sshPrivateKey: v.optional(secretValue),
  /**
   * The host's lines for known_hosts, as `ssh-keyscan` prints them.
   * @default Argo CD knows only the large public forges
   */
  knownHosts: v.optional(
    v.pipe(
      text,
      v.check((lines) => !lines.includes('PRIVATE KEY'), 'give the output of ssh-keyscan'),
    ),
  ),
  /**
   * The ID of a GitHub App to sign in as.
   * @default none
   */
  githubAppID: v.optional(v.union([text, positive])),
  /**
   * The ID of that App's installation.
   * @default Argo CD looks it up by the repository's owner
   */
  githubAppInstallationID: v.optional(v.union([text, positive])),
  /**
   * That App's private key.
   * @default none
   */
  githubAppPrivateKey: v.optional(secretValue),
  /**
   * The API of a GitHub Enterprise server.
   * @default that of github.com
   */
  githubAppEnterpriseBaseUrl: v.optional(repositoryUrl),
});

export type Repository = v.InferOutput<typeof repository>;
