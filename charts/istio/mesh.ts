import { join } from 'node:path';
import {
  parseOwnProps,
  getPath,
  settingsAround,
  GitOpsChart,
  dnsLabel,
  freeForm,
  text,
  badProps,
  props,
  ISTIO_CHARTS,
  ISTIO_IMAGE_HUB,
  type Data,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { PeerAuthentication } from '../../imports/security.istio.io';
import { Telemetry } from '../../imports/telemetry.istio.io';
import { HelmRelease, type HelmReleaseProps } from '../helm-release';
import { mergeJoining } from '../shared/merge';
import { autoscaling } from '../shared/props';
import { releaseEntries, releaseOf, sourceEntries, sourceOf, type SourceProps } from '../shared/upstream';
import { tracingConfig, tracingProps } from './tracing';

const istioMeshProps = props({
  /**
   * Where istiod runs.
   * @default 'istio-system'
   */
  namespace: v.optional(dnsLabel, 'istio-system'),
  /**
   * Whether workloads with a sidecar also accept plain text.
   * @default 'STRICT': they do not
   */
  mtls: v.optional(v.picklist(['STRICT', 'PERMISSIVE']), 'STRICT'),
  /**
   * Sends traces to a Zipkin collector.
   * @default off
   */
  tracing: v.optional(tracingProps),
  /**
   * Installs Istio's CNI plugin in kube-system, so that pods need no privileged init container.
   * @default false
   */
  cni: v.optional(v.boolean(), false),
  /**
   * The bounds of istiod's autoscaler.
   * @default 1 to 5
   */
  autoscaling: v.optional(autoscaling),
  /**
   * The registry of Istio's images.
   * @default 'docker.io/istio'
   */
  hub: v.optional(text, ISTIO_IMAGE_HUB),
  ...sourceEntries,
  ...releaseEntries,
  /**
   * Values of the istiod chart, merged over those that the props give.
   * @default none
   */
  values: releaseEntries.values,
  /**
   * Values of the base chart.
   * @default none
   */
  baseValues: v.optional(freeForm),
  /**
   * Values of the cni chart.
   * @default none
   */
  cniValues: v.optional(freeForm),
});

export type IstioMeshProps = v.InferInput<typeof istioMeshProps>;

const sources = new WeakMap<IstioMesh, SourceProps>();

/** istiod fills in its validating webhooks, and makes them fail closed once it is ready. */
const WEBHOOK_DRIFT = [
  {
    group: 'admissionregistration.k8s.io',
    kind: 'ValidatingWebhookConfiguration',
    jqPathExpressions: ['.webhooks[]?.failurePolicy', '.webhooks[]?.clientConfig.caBundle'],
  },
];
const KEYS = {
  fixed: ['global.istioNamespace', 'revision', 'defaultRevision'],
  joined: ['meshConfig.extensionProviders'],
};

/** Istio's control plane in sidecar mode, in stages: CRDs, then istiod, then the CNI plugin and the mesh's policies. */
export class IstioMesh extends GitOpsChart {
  declare readonly namespace: string;

  constructor(scope: Construct, id: string, given: IstioMeshProps = {}) {
    const props = parseOwnProps(istioMeshProps, given, id, new.target !== IstioMesh);
    const { namespace, namespaceLabels, hub } = props;
    super(scope, id, { namespace, namespaceLabels });
    const subject = this.node.path;
    if (!settingsAround(this).repo)
      badProps(subject, "Istio's stages need the root Application to order them", 'set repo on the app');
    if (props.cniValues && !props.cni) badProps(subject, 'cniValues has no effect without cni', 'set cni: true');
    sources.set(this, props);

    const application = mergeJoining({ ignoreDifferences: WEBHOOK_DRIFT }, props.application, ['ignoreDifferences']);
    const global = { istioNamespace: namespace };
    const base = new HelmRelease(this, 'istio-base', {
      namespace,
      ...istioChart(this, 'base'),
      ...releaseOf(subject, { values: props.baseValues, application }, { global }, KEYS),
    });

    const tracing = tracingConfig(
      props.tracing,
      String(getPath(props.values, ['global', 'proxy', 'clusterDomain']) ?? 'cluster.local'),
    );
    const values: Data = {
      global: { ...global, hub },
      autoscaleMin: props.autoscaling?.minReplicas,
      autoscaleMax: props.autoscaling?.maxReplicas,
      cni: props.cni ? { enabled: true } : undefined,
      meshConfig: {
        enableTracing: Boolean(props.tracing),
        extensionProviders: tracing.provider && [tracing.provider],
        defaultConfig: { holdApplicationUntilProxyStarts: true, tracing: tracing.proxyConfig },
      },
    };
    const istiod = new HelmRelease(this, 'istiod', {
      namespace,
      ...istioChart(this, 'istiod'),
      ...releaseOf(subject, { ...props, application }, values, KEYS),
    });
    istiod.addDependency(base);

    if (props.cni) {
      const cni = releaseOf(subject, { values: props.cniValues, application: props.application }, { global: { hub } });
      new HelmRelease(this, 'istio-cni', {
        namespace: 'kube-system',
        ...istioChart(this, 'cni'),
        ...cni,
      }).addDependency(istiod);
    }

    const config = new GitOpsChart(this, 'config', { namespace });
    config.addDependency(istiod);
    new PeerAuthentication(config, 'mtls', { metadata: { name: 'default' }, spec: { mtls: { mode: props.mtls } } });
    if (tracing.telemetry)
      new Telemetry(config, 'tracing', { metadata: { name: 'mesh-default' }, spec: { tracing: [tracing.telemetry] } });
  }
}

/** One of Istio's charts, in the mesh's version. A local copy is a folder that holds them by name. */
export function istioChart(mesh: IstioMesh, name: string): Pick<HelmReleaseProps, 'chart' | 'renderedBy'> {
  const source = sourceOf(sources.get(mesh) ?? {}, { ...ISTIO_CHARTS, name });
  return 'path' in source.chart ? { ...source, chart: { path: join(source.chart.path, name) } } : source;
}

export const meshReference = v.custom<IstioMesh>((input) => input instanceof IstioMesh, 'give the IstioMesh construct');
