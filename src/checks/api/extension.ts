import type { ApiRule, Constraint } from '../rule';
import { among, at, exactlyOne, filled, format, needs, pattern, range, refuse, unique } from './constraints';
import { isSubdomain, port, serviceName } from './formats';

const wildcardAlone = refuse(
  ({ items }) => items.length > 1 && items.some(({ text }) => text === '*'),
  '',
  'hold * beside other items',
  'keep only *',
);

const webhook = [
  at(
    'name',
    format(
      (name) => isSubdomain(name) && name.split('.').length >= 3,
      'use a name of at least three parts, such as check.example.com',
    ),
  ),
  at('sideEffects', among('None', 'NoneOnDryRun')),
  at('failurePolicy matchPolicy reinvocationPolicy', filled),
  at('reinvocationPolicy', among('Never', 'IfNeeded')),
  at('timeoutSeconds', range(1, 30)),
  unique('admissionReviewVersions[]'),
  at('admissionReviewVersions[]', serviceName),
  at(
    'admissionReviewVersions',
    refuse(
      ({ items }) => !items.some(({ text }) => text === 'v1' || text === 'v1beta1'),
      '',
      'name no version that Kubernetes sends',
      'add v1',
    ),
  ),
];

/** The object's name must be the text at `path`, a dot and its group. */
function namedAfter(path: string): Constraint {
  return (root, report) => {
    const name = `${root.get(path).text}.${root.get('spec.group').text}`;
    if (root.get('metadata.name').text !== name)
      report(root.get('metadata.name'), `is not ${path}, a dot and spec.group`, `use ${name}`);
  };
}

/** CRDs, API services and admission webhooks. The schema inside a CRD is left to the server. */
export const invalidExtension: ApiRule = {
  name: 'invalid-extension',
  types: {
    APIService: [namedAfter('spec.version')],
    CustomResourceDefinition: [namedAfter('spec.names.plural')],
    CustomResourceDefinitionSpec: [
      at(
        'group',
        format((group) => isSubdomain(group) && group.includes('.'), 'use a domain with a dot, such as example.com'),
      ),
      at('scope', among('Namespaced', 'Cluster')),
      unique('versions[].name'),
      refuse(
        (spec) => spec.select('versions[].storage').filter(({ value }) => value === true).length !== 1,
        'versions',
        'must have exactly one storage version',
        'set storage: true on one of them',
      ),
    ],
    CustomResourceDefinitionNames: [
      at('plural singular shortNames[] categories[]', serviceName),
      at('kind listKind', pattern(/^[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?$/i, 'use a name such as Widget')),
      refuse(
        (names) => names.get('kind').value === names.get('listKind').value,
        'listKind',
        'equals kind',
        'remove it',
      ),
    ],
    CustomResourceDefinitionVersion: [
      at('name', serviceName),
      needs('schema.openAPIV3Schema'),
      at('schema.openAPIV3Schema.type', among('object')),
    ],
    CustomResourceColumnDefinition: [
      at('type', among('integer', 'number', 'string', 'boolean', 'date')),
      at('jsonPath', pattern(/^\./, 'start it with a dot')),
    ],
    MutatingWebhookConfiguration: [unique('webhooks[].name')],
    ValidatingWebhookConfiguration: [unique('webhooks[].name')],
    MutatingWebhook: webhook,
    ValidatingWebhook: webhook,
    RuleWithOperations: [
      needs('operations apiGroups apiVersions resources'),
      at('operations apiGroups apiVersions', wildcardAlone),
      at('apiVersions[] resources[] scope', filled),
      at('scope', among('Cluster', 'Namespaced', '*')),
    ],
    WebhookClientConfig: [
      exactlyOne('url service'),
      at(
        'url',
        filled,
        pattern(/^https:\/\/[^/?#@]+(?:\/[^?#]*)?\??#?$/i, 'use an https URL without credentials, query or fragment'),
      ),
      at('service.port', port),
      at('service.path', pattern(/^\/(?:[-a-z0-9.]+(?:\/|$))*$/, 'use a lower-case path that starts with /')),
    ],
  },
};
