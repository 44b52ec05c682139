import { deepMerge, formatPath, getPath, groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { isSystemNamespace } from '../model/kinds';
import { errorIn, isNamespace, matches, type KubeObject, type Resource } from '../model/object';
import type { ClusterModel } from '../model/units';

/**
 * One Namespace for each that is declared or used, with the labels and annotations of all its declarations.
 * No chart owns it, so charts can share it and local Secrets can go into it before Argo CD runs.
 */
export function namespacesOf(
  { settings, units, locate }: ClusterModel,
  resources: readonly Resource[],
  findings: Finding[],
): Resource[] {
  const declare = (name: string, metadata: object | undefined, place: Resource['locate']): Resource => ({
    object: { apiVersion: 'v1', kind: 'Namespace', metadata: { name, ...metadata } },
    locate: place,
  });
  const users = new Map(resources.map((resource) => [resource.object.metadata.namespace, resource]));
  const declarations = [
    ...resources.filter(({ object }) => isNamespace(object)),
    ...Object.entries(settings.namespaces ?? {}).map(([name, metadata]) => declare(name, metadata, locate)),
    ...units.flatMap((unit) =>
      unit.namespace ? [declare(unit.namespace, { labels: unit.namespaceLabels }, unit.locate)] : [],
    ),
    ...[...users].flatMap(([name, user]) =>
      name ? [declare(name, undefined, () => user.locate(['metadata', 'namespace']))] : [],
    ),
  ];

  return [...groupBy(declarations, ({ object }) => object.metadata.name)].flatMap(([name, group]) => {
    const labelled = group.filter(
      ({ object: { metadata } }) => Object.keys({ ...metadata.labels, ...metadata.annotations }).length > 0,
    );
    if (isSystemNamespace(name) || settings.existing.some((selector) => matches(group[0].object, selector))) {
      const fix = `set them with kubectl label namespace ${name}, or use a namespace that this app creates`;
      findings.push(
        ...labelled.map((resource) =>
          errorIn(resource, 'is not created by this app, so its labels and annotations would have no effect', fix),
        ),
      );
      return [];
    }
    const object = deepMerge(...group.map((resource) => resource.object)) as KubeObject;
    findings.push(...labelled.flatMap((resource) => conflicts(resource, object)));
    return [{ object, locate: (labelled[0] ?? group[0]).locate }];
  });
}

function conflicts(resource: Resource, merged: KubeObject): Finding[] {
  return (['labels', 'annotations'] as const).flatMap((field) =>
    Object.entries(resource.object.metadata[field] ?? {}).flatMap(([key, value]) => {
      const path = ['metadata', field, key];
      const other = getPath(merged, path);
      return other === value
        ? []
        : [errorIn(resource, `${formatPath(path)} is ${value} here and ${other} elsewhere`, 'give it one value', path)];
    }),
  );
}
