// The resources of the kubernetes and kubectl providers as objects, with Terraform's marks on their fields.

import { withoutNulls, deepMerge, getPath, isRecord, type Data } from '../../../base/data';
import { parseManifests } from '../../../model/manifests';
import type { KubeObject, ObjectSelector } from '../../../model/object';
import { SERVER_FIELDS } from '../../../model/saved';
import { markAll, textOf, unmarked, withMarks } from '../marks';
import { camelCase } from '../names';
import { Unconvertible } from '../unconvertible';
import { block, listOf, type TerraformResource } from './terraform-json';

/** The blocks of an Ingress that stay lists, and their names in the API. */
const LIST_BLOCKS: Readonly<Record<string, string>> = { rule: 'rules', path: 'paths', tls: 'tls' };
/** What the cluster writes into a Secret for a service account's token. */
const TOKEN_KEYS = ['token', 'ca.crt', 'namespace', 'service-ca.crt'];
/** The kinds that other objects refer to by name. */
const REFERRED_TO =
  /^kubernetes_(config_map|secret|service|service_account|persistent_volume_claim|role|cluster_role|deployment|stateful_set)(?:_v1)?$/;

export function namespaceOf(resource: TerraformResource): KubeObject {
  return typed(resource, 'v1', 'Namespace');
}

export function secretOf(resource: TerraformResource): KubeObject {
  const { type, immutable, data, binary_data, data_wo_revision, binary_data_wo_revision } = resource.values;
  if (data_wo_revision || binary_data_wo_revision)
    throw new Unconvertible('its data is write-only, so Terraform does not hold it');
  const isOwn = ([key]: [string, unknown]): boolean =>
    type !== 'kubernetes.io/service-account-token' || !TOKEN_KEYS.includes(key);
  const stringData = Object.fromEntries(
    Object.entries(block(data))
      .filter(([key]) => !Object.hasOwn(block(binary_data), key))
      .filter(isOwn),
  );
  return {
    ...typed(resource, 'v1', 'Secret'),
    type: type || 'Opaque',
    immutable: immutable || undefined,
    data: binary_data,
    stringData,
  };
}

export function ingressOf(resource: TerraformResource): KubeObject {
  return { ...typed(resource, 'networking.k8s.io/v1', 'Ingress'), spec: fromBlock(marked(resource, 'spec')) };
}

export function manifestOf(resource: TerraformResource): KubeObject {
  if (!isRecord(resource.values.manifest))
    throw new Unconvertible('Terraform holds no manifest for it yet; apply once, and import again');
  return asObject(withoutNulls(marked(resource, 'manifest'), true));
}

/** Terraform marks every `yaml_body`, so only `sensitive_fields` says anything. */
export function kubectlManifestOf({ address, values }: TerraformResource): KubeObject {
  const [first] = parseManifests(textOf(values.yaml_body), address);
  if (!first) throw new Unconvertible('its yaml_body holds no object');
  const fields = listOf(values.sensitive_fields).map((field) => textOf(field).split('.'));
  for (const path of fields) {
    const [parent, key] = [getPath(first.object, path.slice(0, -1)), path.at(-1) as string];
    if (isRecord(parent) && Object.hasOwn(parent, key)) parent[key] = markAll(parent[key], true);
  }
  return asObject(deepMerge(first.object, { metadata: { namespace: values.override_namespace || undefined } }));
}

/** How to refer to an object of the kubernetes provider that stays where it is. */
export function selectorOf({ type, values }: TerraformResource): ObjectSelector | undefined {
  const kind = REFERRED_TO.exec(type)?.[1];
  const { name, namespace } = block(values.metadata);
  return kind && textOf(name)
    ? { kind: camelCase(`_${kind}`), name: textOf(name), namespace: textOf(namespace) || undefined }
    : undefined;
}

function marked({ values, sensitive }: TerraformResource, attribute: string): unknown {
  return withMarks(values[attribute], getPath(sensitive, [attribute]));
}

function typed(resource: TerraformResource, apiVersion: string, kind: string): KubeObject {
  const { name, namespace, labels, annotations } = block(marked(resource, 'metadata'));
  return asObject({
    apiVersion,
    kind,
    metadata: { name, namespace: namespace ?? (kind === 'Namespace' ? undefined : 'default'), labels, annotations },
  });
}

/**
 * What identifies an object is in its file's name, so it cannot be a secret. What the server fills in is left to the
 * server.
 */
function asObject(given: unknown): KubeObject {
  const { apiVersion, kind, metadata, ...rest } = block(given);
  const { name, namespace, labels, annotations, ...more } = block(metadata);
  if (![apiVersion, kind, name].every(textOf)) throw new Unconvertible('it has no apiVersion, kind or name');
  const without = (fields: unknown, names: readonly string[]): Data | undefined => {
    const kept = Object.entries(block(fields)).filter(([key]) => !names.includes(key));
    return kept.length > 0 ? Object.fromEntries(kept) : undefined;
  };
  const described = {
    labels: without(labels, []),
    annotations: without(annotations, ['kubectl.kubernetes.io/last-applied-configuration']),
    ...without(more, SERVER_FIELDS),
  };
  const identity = { name: textOf(name), namespace: textOf(namespace) || undefined };
  return {
    apiVersion: textOf(apiVersion),
    kind: textOf(kind),
    metadata: { ...identity, ...(described as Data) },
    ...without(rest, ['status']),
  };
}

/** Terraform spells a field that is not set as null, as empty text, as 0 or as an empty list. */
function fromBlock(value: unknown): Data {
  const fields = Object.entries(block(value)).flatMap(([key, item]): [string, unknown][] => {
    if (!unmarked(item) || (Array.isArray(item) && item.length === 0)) return [];
    if (!Array.isArray(item) || key === 'hosts') return [[camelCase(key), item]];
    return [
      Object.hasOwn(LIST_BLOCKS, key) ? [LIST_BLOCKS[key], item.map(fromBlock)] : [camelCase(key), fromBlock(item)],
    ];
  });
  return Object.fromEntries(fields);
}
