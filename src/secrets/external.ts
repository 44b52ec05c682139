// A Secret that holds a `SecretValue.external` becomes an ExternalSecret whose template gives the same keys.

import { isUtf8 } from 'node:buffer';
import { mapLeaves } from '../base/data';
import { InputError } from '../base/errors/finding';
import { shortHash } from '../base/hash';
import { protect } from '../model/annotations';
import { errorIn, isSecret, matches, type KubeObject, type Resource } from '../model/object';
import { Secret, type Derivation, type ExternalReference } from '../model/secret';
import { TOKENS } from '../model/tokens';
import type { ClusterModel } from '../model/units';
import { bytesOf, contentOf, isArgoCdSecret, isSecretText, secretsIn } from './content';
import { secretsOfPods } from './restarts';
import { defined, splitMetadata } from './wrapper';

const AS_TEMPLATE_TEXT: Derivation = { label: 'template', compute: ([value]) => templateText(bytesOf(value)) };

/** The objects that stand for one object of a chart. */
export function withExternalSecrets(resource: Resource, model: ClusterModel): Resource[] {
  const { object } = resource;
  const content = isSecret(object) && !resource.sealed ? [...contentOf(object)] : [];
  if (!content.some(([, bytes]) => secretsIn(bytes).some(isExternal))) return [resource];
  if (model.settings.existing.some((selector) => matches(object, selector))) return [resource];
  if (isNeededToStart(object, model)) {
    const message = 'holds SecretValue.external, but Argo CD needs it in order to start, before External Secrets runs';
    throw new InputError(
      errorIn(resource, message, "use SecretValue.fromCommand([...]) or SecretValue.stored('name')"),
    );
  }

  const references = new Map<string, ExternalReference>();
  const expressionOf = ({ source }: Secret): string => {
    if (source.kind === 'external') {
      const name = `value${shortHash(JSON.stringify(source.reference))}`;
      references.set(name, source.reference);
      return `.${name}`;
    }
    if (source.kind === 'derived' && source.template) return source.template(source.from.map(expressionOf));
    const message = 'holds the hash of a SecretValue.external, which would change at each refresh';
    throw new InputError(errorIn(resource, message, 'put the finished value into the store'));
  };
  const templates = content.map(([key, bytes]) => {
    const secrets = secretsIn(bytes);
    // Splitting also gives the number of each token.
    const texts = bytes.split(TOKENS).filter((_part, index) => index % 2 === 0);
    const actions = secrets.map((secret) =>
      isExternal(secret) ? `{{ ${expressionOf(secret)} }}` : String(Secret.derived([secret], AS_TEMPLATE_TEXT)),
    );
    const template = texts.map((text, index) => templateText(text) + (actions[index] ?? '')).join('');
    return { key, template, isPublic: secrets.every(isExternal) && !isSecretText(resource, key, bytes) };
  });
  const [open, hidden] = [true, false].map((isPublic) =>
    Object.fromEntries(templates.filter((each) => each.isPublic === isPublic).map((each) => [each.key, each.template])),
  );

  // A template with other secrets in it cannot be committed, so it travels in a Secret of its own.
  const { wrapper, template, isPruned } = splitMetadata(protect(resource).object);
  const holder = { ...wrapper, labels: undefined, name: `${wrapper.name}-template` };
  const items = Object.keys(hidden).map((key) => ({ key, templateAs: 'Values' }));
  const [{ store }] = references.values();
  const data = [...references].map(([secretKey, { store: own, ...remoteRef }]) => ({
    secretKey,
    remoteRef,
    sourceRef: own.name === store.name && own.kind === store.kind ? undefined : { storeRef: own },
  }));
  const target = {
    name: wrapper.name,
    creationPolicy: isPruned ? 'Owner' : 'Orphan',
    immutable: object.immutable,
    template: {
      engineVersion: 'v2',
      type: object.type,
      metadata: mapLeaves(template, (leaf, [field]) =>
        field === 'finalizers' ? leaf : templateText(bytesOf(String(leaf))),
      ),
      data: Object.keys(open).length > 0 ? open : undefined,
      templateFrom: items.length > 0 ? [{ secret: { name: holder.name, items } }] : undefined,
    },
  };
  const spec = { secretStoreRef: store, data, target };
  const external = { apiVersion: 'external-secrets.io/v1', kind: 'ExternalSecret', metadata: wrapper, spec };
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: holder, stringData: hidden };
  return [
    { object: defined(external), locate: () => resource.locate() },
    ...(items.length > 0 ? [{ ...resource, object: defined(secret) }] : []),
  ];
}

function isExternal({ roots }: Secret): boolean {
  return roots.some(({ source }) => source.kind === 'external');
}

/** A Go template that gives these bytes. A brace at the end would join the action that follows. */
function templateText(bytes: string): string {
  const buffer = Buffer.from(bytes, 'latin1');
  if (!isUtf8(buffer)) return `{{ "${buffer.toString('base64')}" | b64dec }}`;
  return buffer.toString().replace(/\{(?=\{|$)/g, '{{ "{" }}');
}

/** Its own Secret, one that its pods wait for, or the credentials of the repository that it follows. */
function isNeededToStart(secret: KubeObject, { argocd, settings, units }: ClusterModel): boolean {
  const { name, namespace, labels } = secret.metadata;
  if (namespace !== (argocd?.namespace ?? 'argocd')) return false;
  const own = { namespace, labels: { 'app.kubernetes.io/part-of': 'argocd' } };
  const isAwaited = units
    .flatMap(({ resources }) => resources.filter(({ object }) => matches(object, own)))
    .some(({ object }) => secretsOfPods(object).some((reference) => reference.name === name && !reference.optional));
  const [url, followed] = [contentOf(secret).get('url'), settings.repo?.url].map((each) =>
    each?.toLowerCase().replace(/(\.git)?\/?$/, ''),
  );
  const type = labels?.['argocd.argoproj.io/secret-type'];
  const opensRepo =
    type === 'repo-creds' ? url && followed?.startsWith(url) : type === 'repository' && url === followed;
  return isArgoCdSecret(secret) || isAwaited || Boolean(opensRepo);
}
