// What every pod of the install has in common, and how the user's values are laid over it.

import { withoutNulls, type Data } from 'argosmith/kit';
import type { k8s } from 'cdk8s-plus-28';
import { nameLabel, unlessEmpty, type Component, type Install } from './install';
import type { PodValues } from './values';

/** A volume, and where the main container has it. */
export type Mount = k8s.Volume & { readonly mountPath?: string };

export interface Pod {
  readonly component: Component;
  readonly values: PodValues;
  readonly container: Omit<k8s.Container, 'name'> & { readonly name?: string };
  readonly mounts?: readonly Mount[];
  /** Pod annotations that change when it has to restart. */
  readonly checksums?: Readonly<Record<string, string | undefined>>;
  readonly spec?: Partial<k8s.PodSpec>;
}

export const LOCKED_DOWN: k8s.SecurityContext = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ['ALL'] },
  readOnlyRootFilesystem: true,
};
export const NON_ROOT = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };

/** What every container of the Argo CD image has. Its entrypoint is an init process, so programs go into `args`. */
export function argoCdContainer(
  { values: { global } }: Install,
  { resources }: PodValues,
): Omit<k8s.Container, 'name'> {
  return {
    image: `${global.image.repository}:${global.image.tag}`,
    imagePullPolicy: global.image.imagePullPolicy || 'IfNotPresent',
    resources: unlessEmpty(resources),
    securityContext: { ...LOCKED_DOWN, ...NON_ROOT },
  };
}

export function podTemplate(
  install: Install,
  { component, values, container, mounts = [], checksums, spec }: Pod,
): k8s.PodTemplateSpec {
  const { global } = install.values;
  const volumeMounts = mounts.flatMap(({ name, mountPath }) => (mountPath ? [{ name, mountPath }] : []));
  const main: k8s.Container = {
    name: component,
    ...argoCdContainer(install, values),
    ...container,
    args: joined(container.args, values.extraArgs),
    env: values.env && joined([...global.env, ...values.env], container.env),
    envFrom: joined(values.envFrom),
    volumeMounts: joined(values.volumeMounts, volumeMounts),
  };
  const restartOn = Object.entries(checksums ?? {}).flatMap(([name, hash]) =>
    hash ? [[`checksum/${name}`, hash] as const] : [],
  );
  const spread = {
    weight: 100,
    podAffinityTerm: { labelSelector: { matchLabels: nameLabel(component) }, topologyKey: 'kubernetes.io/hostname' },
  };
  return {
    metadata: {
      labels: { ...install.labelsOf(component, component), ...global.podLabels, ...values.podLabels },
      annotations: unlessEmpty({
        ...Object.fromEntries(restartOn),
        ...global.podAnnotations,
        ...values.podAnnotations,
      }),
    },
    spec: {
      serviceAccountName: install.accountOf(component),
      ...spec,
      initContainers: joined(spec?.initContainers, values.initContainers),
      containers: [main, ...(joined<k8s.Container>(values.extraContainers) ?? [])],
      volumes: joined(
        values.volumes,
        mounts.map((mount) => ({ ...mount, mountPath: undefined })),
      ),
      affinity: unlessEmpty(values.affinity) ?? {
        podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [spread] },
      },
      nodeSelector:
        unlessEmpty(values.nodeSelector) ??
        unlessEmpty(withoutNulls({ 'kubernetes.io/os': 'linux', ...global.nodeSelector })),
      tolerations: joined(values.tolerations) ?? joined(global.tolerations),
      imagePullSecrets: joined(values.imagePullSecrets) ?? joined(global.imagePullSecrets),
      priorityClassName: values.priorityClassName || global.priorityClassName || undefined,
    },
  };
}

/** The user's items are passed on as they are: the checks on the finished objects judge their fields. */
function joined<T>(...lists: (readonly (NoInfer<T> | Data)[] | undefined)[]): T[] | undefined {
  return unlessEmpty(lists.flatMap((list) => list ?? []) as T[]);
}
