import { formatPath, mapLeaves, type FieldPath } from '../../../base/data';
import type { Finding } from '../../../base/errors/finding';
import { isSystemNamespace } from '../../../model/kinds';
import {
  groupKindOf,
  identityOf,
  isCrd,
  isNamespace,
  isSecret,
  type KubeObject,
  type ObjectSelector,
} from '../../../model/object';
import { visible } from '../../init/source';
import { Marked, textOf, unmarked, withMarks } from '../marks';
import { contentOf, scrub } from '../scrub';
import type { Stash } from '../stash';
import { Unconvertible, reasonOf } from '../unconvertible';
import { releaseOf } from './helm-release';
import { ingressOf, kubectlManifestOf, manifestOf, namespaceOf, secretOf, selectorOf } from './kubernetes';
import type { Context, Manifest, Release } from './model';
import { isSetAround, type Terraform, type TerraformResource } from './terraform-json';

interface Converter {
  /** The attributes that a plan must know. */
  readonly needs: readonly FieldPath[];
  readonly object?: (resource: TerraformResource) => KubeObject;
  /** The attribute that goes into the secret state. */
  readonly pem?: string;
}

const METADATA = ['name', 'namespace', 'labels', 'annotations'].map((field) => ['metadata', 0, field]);

/** By type. The old `kubernetes_ingress` is for an API that Kubernetes has removed. */
const CONVERTERS = new Map<string, Converter>([
  ['tls_private_key', { needs: [['private_key_pem']], pem: 'private_key_pem' }],
  ['tls_self_signed_cert', { needs: [['cert_pem']], pem: 'cert_pem' }],
  [
    'helm_release',
    {
      needs: ['name', 'namespace', 'repository', 'chart', 'values', 'set', 'set_list', 'set_sensitive'].map((name) => [
        name,
      ]),
    },
  ],
  ...['', '_v1'].flatMap((suffix): [string, Converter][] => [
    [`kubernetes_namespace${suffix}`, { needs: METADATA, object: namespaceOf }],
    [`kubernetes_secret${suffix}`, { needs: [...METADATA, ['type'], ['data'], ['binary_data']], object: secretOf }],
  ]),
  [
    'kubernetes_ingress_v1',
    { needs: [...METADATA, ...['rule', 'tls', 'default_backend'].map((name) => ['spec', 0, name])], object: ingressOf },
  ],
  ['kubernetes_manifest', { needs: [['manifest']], object: manifestOf }],
  ['kubectl_manifest', { needs: [['yaml_body'], ['override_namespace']], object: kubectlManifestOf }],
]);

export function isCovered({ isManaged, type }: TerraformResource): boolean {
  return isManaged && CONVERTERS.has(type);
}

/** Terraform's resources, sorted into what the project takes over and what stays. */
export class Conversion {
  readonly releases: Release[] = [];
  /** The one among them that becomes ArgoCd. */
  argocd?: Release;
  readonly manifests: Manifest[] = [];
  /** Objects that stay with Terraform, or that it only reads. */
  readonly existing: ObjectSelector[] = [];
  readonly converted = new Set<string>();
  /** The reason, by address. */
  readonly skipped = new Map<string, string>();
  readonly findings: Finding[] = [];
  private readonly addresses = new Map<string, string>();

  constructor(
    { resources, sensitiveValues }: Terraform,
    private readonly stash: Stash,
  ) {
    for (const value of sensitiveValues) stash.learnSecrets(value);
    for (const resource of resources) this.learnFrom(resource);
    // Keys and certificates come first, so that they are stored under their own names.
    const isPem = ({ type }: TerraformResource): boolean => CONVERTERS.get(type)?.pem !== undefined;
    for (const resource of [...resources.filter(isPem), ...resources.filter((other) => !isPem(other))])
      this.attempt(resource);
  }

  /** A secret is known again in any other resource, where Terraform may have lost its mark. */
  private learnFrom(resource: TerraformResource): void {
    const { type, values, sensitive } = resource;
    const objectOf = resource.isManaged ? CONVERTERS.get(type)?.object : undefined;
    try {
      const object = objectOf?.(resource);
      if (object && isSecret(object)) this.stash.learnSecrets(contentOf(object));
      else this.stash.learnPublic(type === 'helm_release' ? [values.values, values.set] : object);
    } catch (error) {
      // Its conversion will fail in the same way, and say so.
      reasonOf(error);
    }
    if (objectOf) return;
    const attributes =
      type === 'helm_release'
        ? { set_sensitive: values.set_sensitive, repository_password: values.repository_password }
        : values;
    const learn = (leaf: unknown, path: FieldPath): unknown =>
      leaf instanceof Marked &&
      this.stash.learnSecrets(leaf.mark.isCertain ? leaf.value : { [String(path.at(-1))]: leaf.value });
    mapLeaves(withMarks(attributes, sensitive), learn);
  }

  private attempt(resource: TerraformResource): void {
    const converter = isCovered(resource) ? CONVERTERS.get(resource.type) : undefined;
    const findings: Finding[] = [];
    const warn = (message: string, fix: string): void =>
      void findings.push({
        severity: 'warning',
        subject: visible(resource.address),
        message: visible(message),
        fix: visible(fix),
      });
    try {
      if (!converter) throw new Unconvertible('');
      this.convert(converter, { resource: knownFormOf(resource, converter, warn), stash: this.stash, warn });
      this.converted.add(resource.address);
      this.findings.push(...findings);
    } catch (error) {
      const reason = reasonOf(error);
      if (resource.isManaged) this.skipped.set(resource.address, reason);
      const selector = error instanceof Duplicate ? undefined : selectorOf(resource);
      if (selector) this.existing.push(selector);
    }
  }

  private convert({ pem, object }: Converter, context: Context): void {
    const { address, values } = context.resource;
    if (pem) {
      if (!textOf(values[pem])) throw new Unconvertible(`it has no ${pem}`);
      this.stash.keep(textOf(values[pem]), address);
    } else if (object) {
      this.addManifest(object(context.resource), context);
    } else {
      this.claim(`release ${textOf(values.namespace) || 'default'}/${textOf(values.name)}`, address);
      const release = releaseOf(context, !this.argocd);
      this.releases.push(release);
      if (release.isArgoCd) this.argocd = release;
    }
  }

  private addManifest(given: KubeObject, context: Context): void {
    const { resource, warn } = context;
    const { name, namespace } = given.metadata;
    if (isNamespace(given) && isSystemNamespace(name)) throw new Unconvertible('this namespace belongs to Kubernetes');
    if (!isNamespace(given) || !this.addresses.has(identityOf(given))) this.claim(identityOf(given), resource.address);
    // A CRD's schema is full of words such as password, and holds none.
    const { data, found } = isCrd(given)
      ? { data: mapLeaves(given, unmarked), found: [] }
      : scrub(given, `${namespace ?? groupKindOf(given)}/${name}`, context);
    for (const path of found) {
      warn(
        `${formatPath(path)} looks like a secret, and synth will refuse to commit it`,
        'move it into a Secret and refer to that; if it is no secret, put the text back from `argosmith secret show`',
      );
    }
    this.manifests.push({ resource, object: data as KubeObject, hasSecrets: isSecret(given) || found.length > 0 });
  }

  private claim(identity: string, address: string): void {
    const first = this.addresses.get(identity);
    if (first)
      throw new Duplicate(`${first} has the same name; if it is for another cluster, import that cluster on its own`);
    this.addresses.set(identity, address);
  }
}

class Duplicate extends Unconvertible {}

/**
 * A plan does not know what comes of a function such as bcrypt() or of a resource yet to be made. The state before it
 * does.
 */
function knownFormOf(resource: TerraformResource, { needs }: Converter, warn: Context['warn']): TerraformResource {
  const unknown = needs.find((path) => isSetAround(resource.unknown, path));
  if (!unknown) return resource;
  if (!resource.prior) throw new Unconvertible(`${formatPath(unknown)} is known only after apply`);
  warn(
    `${formatPath(unknown)} is known only after apply, so it is imported as it runs now`,
    'make any planned change in main.ts',
  );
  return resource.prior;
}
