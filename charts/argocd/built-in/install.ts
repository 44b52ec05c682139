import type { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import { componentNameOf } from '../names';
import { builtInMinorOf } from '../version';
import type { Values } from './values';

export type Component =
  | 'server'
  | 'repo-server'
  | 'application-controller'
  | 'applicationset-controller'
  | 'redis'
  | 'redis-secret-init';

/** What the parts of one install share: its values, and the names and labels that the chart would give. */
export class Install {
  /** Only this part of cdk8s-plus is needed, and only here. */
  readonly k8s = require('cdk8s-plus-28/lib/imports/k8s') as typeof k8s;

  constructor(
    readonly scope: Construct,
    readonly releaseName: string,
    readonly namespace: string,
    readonly values: Values,
  ) {}

  /** The minor version of Argo CD that the objects are made for, such as 305. */
  get minor(): number {
    return builtInMinorOf(this.values.global.image.tag);
  }

  nameOf(component: Component): string {
    return componentNameOf(this.releaseName, this.values, component);
  }

  /** In the chart, three of the accounts have one name whatever the release is called. */
  accountOf(component: Component): string {
    return component === 'server' || component.endsWith('-controller') ? `argocd-${component}` : this.nameOf(component);
  }

  /** `part` is a component, or what follows `argocd-` in the name of a ConfigMap or Secret. */
  selectorOf(part: string): Record<string, string> {
    return { ...nameLabel(part), 'app.kubernetes.io/instance': this.releaseName };
  }

  /** Argo CD does not see a ConfigMap that lacks the `part-of` label. */
  labelsOf(part: string, component: Component | undefined): Record<string, string> {
    const version = this.values.global.image.tag
      .replace(/[^\w.-]/g, '-')
      .slice(0, 63)
      .replace(/^[-_.]+|[-_.]+$/g, '');
    return {
      ...this.selectorOf(part),
      ...(component && { 'app.kubernetes.io/component': component }),
      'app.kubernetes.io/part-of': 'argocd',
      'app.kubernetes.io/version': version,
    };
  }

  metadataOf(component: Component): k8s.ObjectMeta {
    // As a hook, the Job is not made anew by self-heal each time it expires.
    const hook = { 'helm.sh/hook': 'pre-install,pre-upgrade', 'helm.sh/hook-delete-policy': 'before-hook-creation' };
    return {
      name: this.nameOf(component),
      labels: this.labelsOf(component, component),
      annotations: component === 'redis-secret-init' ? hook : undefined,
    };
  }
}

export function nameLabel(part: string): Record<string, string> {
  return { 'app.kubernetes.io/name': `argocd-${part}` };
}

/** Leaves out an empty list or map, which would only be noise in the output. */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}
