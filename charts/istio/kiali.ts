import {
  parseOwnProps,
  deepMerge,
  GitOpsChart,
  dnsLabel,
  freeForm,
  badProps,
  props,
  KIALI_OPERATOR_CHART,
} from 'argosmith/kit';
import type { Construct } from 'constructs';
import * as v from 'valibot';
import { Kiali as KialiResource, type KialiSpec } from '../../imports/kiali.io';
import { HelmRelease } from '../helm-release';
import { addObject } from '../shared/objects';
import { containerResources, httpUrl, issuedSecret } from '../shared/props';
import { releaseEntries, releaseOf, sourceEntries, sourceOf } from '../shared/upstream';
import { meshReference } from './mesh';
import { publish, publishEntries } from './publish';

const kialiProps = props({
  /** The mesh that it shows and waits for. */
  mesh: meshReference,
  /**
   * Where it runs.
   * @default 'kiali-system'
   */
  namespace: v.optional(dnsLabel, 'kiali-system'),
  ...publishEntries,
  /** The Prometheus that holds the mesh's metrics, as Kiali's pod reaches it. */
  prometheusUrl: httpUrl,
  /**
   * The Grafana that it links to.
   * @default no links to Grafana
   */
  grafana: v.optional(
    props({
      /** As Kiali's pod reaches it. */
      internalUrl: httpUrl,
      /** As browsers reach it. */
      externalUrl: httpUrl,
      /**
       * A bearer token, which Kiali reads from a Secret.
       * @default none
       */
      token: v.optional(issuedSecret),
    }),
  ),
  /**
   * The requests and limits of Kiali's container.
   * @default the operator's
   */
  resources: v.optional(containerResources),
  /**
   * Keeps Kiali and its operator from changing the mesh.
   * @default true
   */
  viewOnly: v.optional(v.boolean(), true),
  /**
   * Merged over the spec of the Kiali object, for `auth`, say.
   * @default none
   */
  spec: v.optional(freeForm),
  ...sourceEntries,
  ...releaseEntries,
});

export type KialiProps = v.InferInput<typeof kialiProps>;

const NAME = 'kiali';
const PORT = 20_001;
const GRAFANA_SECRET = 'kiali-grafana';

/** Kiali, the mesh's console, in stages: its operator, and then the Kiali object. */
export class Kiali extends GitOpsChart {
  constructor(scope: Construct, id: string, given: KialiProps) {
    const props = parseOwnProps(kialiProps, given, id, new.target !== Kiali);
    const { namespace, namespaceLabels, hostname, grafana, viewOnly } = props;
    super(scope, id, { namespace, namespaceLabels });
    this.addDependency(props.mesh);
    const release = releaseOf(
      this.node.path,
      props,
      { onlyViewOnlyMode: viewOnly },
      { fixed: ['cr', 'onlyViewOnlyMode'] },
    );
    const operator = new HelmRelease(this, 'kiali-operator', {
      namespace,
      ...sourceOf(props, KIALI_OPERATOR_CHART),
      ...release,
    });

    const config = new GitOpsChart(this, 'config', { namespace });
    config.addDependency(operator);
    if (grafana?.token) addObject(config, 'Secret', { name: GRAFANA_SECRET }, { stringData: { token: grafana.token } });
    const spec: KialiSpec = {
      deployment: { cluster_wide_access: true, view_only_mode: viewOnly, resources: props.resources },
      server: hostname ? { web_fqdn: hostname, web_schema: 'https', web_port: '443', web_root: '/' } : undefined,
      external_services: {
        prometheus: { url: props.prometheusUrl },
        grafana: {
          enabled: Boolean(grafana),
          internal_url: grafana?.internalUrl,
          external_url: grafana?.externalUrl,
          auth: grafana?.token && { type: 'bearer', token: `secret:${GRAFANA_SECRET}:token` },
        },
      },
    };
    const merged: KialiSpec = deepMerge(spec, props.spec);
    if (viewOnly && !merged.deployment?.view_only_mode)
      badProps(
        this.node.path,
        'spec.deployment.view_only_mode asks for rights that the operator lacks',
        'set viewOnly: false in its place',
      );
    new KialiResource(config, 'kiali', { metadata: { name: NAME }, spec: merged });
    publish(config, props, merged.deployment?.instance_name ?? NAME, merged.server?.port ?? PORT);
  }
}
