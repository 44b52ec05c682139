import {
  parseOwnProps,
  declarationOf,
  settingsAround,
  GitOpsChart,
  badProps,
  parseProps,
  RESOURCES_FINALIZER,
} from 'argosmith/kit';
import { Chart } from 'cdk8s';
import type { Construct } from 'constructs';
import { Certificate } from '../../imports/cert-manager.io';
import { VirtualService } from '../../imports/networking.istio.io';
import { HelmRelease } from '../helm-release';
import { nameOrId } from '../shared/props';
import { claim } from '../shared/surroundings';
import { releaseOf } from '../shared/upstream';
import {
  istioGatewayProps,
  routeProps,
  type Checked,
  type IstioGatewayProps,
  type IstioRouteProps,
} from './gateway-props';
import { addListeners } from './listeners';
import { istioChart, type IstioMesh } from './mesh';

export type { IstioGatewayProps, IstioRouteProps };

const AZURE_INTERNAL = 'service.beta.kubernetes.io/azure-load-balancer-internal';

/** An ingress gateway with its own pods, load balancer and certificate. It redirects HTTP and ends TLS. */
export class IstioGateway extends GitOpsChart {
  declare readonly namespace: string;
  /** As a VirtualService names it under `gateways`. */
  readonly reference: string;
  readonly #mesh: IstioMesh;
  readonly #hosts: readonly string[];
  /** Undefined if the certificate is not ours. */
  readonly #dnsNames?: readonly string[];

  constructor(scope: Construct, id: string, given: IstioGatewayProps) {
    const props = parseOwnProps(istioGatewayProps, given, id, new.target !== IstioGateway);
    const { mesh, namespace = mesh.namespace, namespaceLabels, hosts, tls } = props;
    super(scope, id, { namespace, namespaceLabels });
    const name = nameOrId(props.name, id);
    this.reference = `${namespace}/${name}`;
    this.#mesh = mesh;
    this.#hosts = hosts;
    this.#dnsNames = 'issuerRef' in tls ? this.#checkedDnsNames(tls.dnsNames) : undefined;
    this.#checkPlace(name, props);
    this.addDependency(mesh);

    // The chart labels its pods so. A Gateway selects pods in every namespace, hence one name for each in the cluster.
    const selector = { app: name, istio: name.replace(/^istio-/, '') };
    claim(this, `the gateway name ${name}`, 'give each gateway another name');
    this.#addPods(name, props);

    const config = new GitOpsChart(this, 'config', { namespace });
    const credentialName = this.#addCertificate(config, name, tls);
    addListeners(config, { ...props, name, selector, credentialName });
  }

  /**
   * Adds a VirtualService to `chart` that sends a host's requests to one of its Services. The chart then waits for the
   * mesh.
   */
  route(chart: Chart, given: IstioRouteProps): void {
    const { hostname: host, service, port } = parseProps(routeProps, given, this.node.path);
    if (!Chart.isChart(chart))
      badProps(
        this.node.path,
        'a route needs the chart that it goes into',
        'call route(chart, { hostname, service, port })',
      );
    if (!this.#hosts.some((pattern) => serves(pattern, host)))
      badProps(chart.node.path, `gateway ${this.reference} does not serve ${host}`, "add it to the gateway's hosts");
    if (this.#dnsNames && !this.#dnsNames.some((pattern) => certifies(pattern, host))) {
      badProps(
        chart.node.path,
        `the certificate of gateway ${this.reference} does not cover ${host}`,
        "add it to the gateway's tls.dnsNames",
      );
    }
    claim(chart, `${host} on gateway ${this.reference}`, 'give each route its own hostname');
    chart.addDependency(this.#mesh);
    new VirtualService(chart, `route ${this.reference} ${host}`, {
      metadata: { name: `${host}.${this.reference.split('/')[1]}` },
      spec: {
        hosts: [host],
        gateways: [this.reference],
        http: [{ route: [{ destination: { host: service, port: { number: port } } }] }],
      },
    });
  }

  /** Gives the name of its Secret. */
  #addCertificate(config: GitOpsChart, name: string, tls: Checked['tls']): string {
    if ('existingSecret' in tls) {
      declarationOf(config).needs.push({ kind: 'Secret', namespace: this.namespace, name: tls.existingSecret });
      return tls.existingSecret;
    }
    const { secretName = `${name}-tls`, issuerRef, labels } = tls;
    const fix = 'give each another tls.secretName, or share it through tls.existingSecret';
    claim(this, `Secret ${this.namespace}/${secretName}`, fix);
    new Certificate(config, 'certificate', {
      metadata: { name, labels },
      spec: { secretName, dnsNames: this.#dnsNames, issuerRef, privateKey: { rotationPolicy: 'Always' } },
    });
    return secretName;
  }

  #addPods(name: string, props: Checked): void {
    const { internalSubnet, autoscaling } = props;
    const service = internalSubnet && {
      annotations: { [AZURE_INTERNAL]: 'true', [`${AZURE_INTERNAL}-subnet`]: internalSubnet },
    };
    const source = istioChart(this.#mesh, 'gateway');
    const release = releaseOf(
      this.node.path,
      props,
      { service, autoscaling },
      { fixed: ['name', 'labels.app', 'labels.istio'] },
    );
    const pods = new HelmRelease(this, `${name}-gateway`, {
      namespace: this.namespace,
      releaseName: name,
      ...source,
      ...release,
    });
    // The chart holds no data, and a load balancer that outlives its gateway stays open and billed.
    if (source.renderedBy === 'argocd')
      pods.patch({ kind: 'Application' }, ({ metadata }) =>
        Object.assign(metadata, { finalizers: [RESOURCES_FINALIZER] }),
      );
  }

  #checkedDnsNames(given: readonly string[] | undefined): readonly string[] {
    if (!given && this.#hosts.includes('*'))
      badProps(this.node.path, 'no certificate can cover the host *', 'set tls.dnsNames, or name the hosts');
    const dnsNames = given ?? this.#hosts;
    const uncovered = this.#hosts.find((host) => !dnsNames.some((name) => certifies(name, host) || serves(host, name)));
    if (uncovered)
      badProps(
        this.node.path,
        `tls.dnsNames does not cover the host ${uncovered}`,
        'add it; a wildcard stands for one label only',
      );
    return dnsNames;
  }

  /** The pods get their image from Istio's injector, and never start where it does not act. */
  #checkPlace(name: string, { mesh, namespaceLabels }: Checked): void {
    const { namespace } = this;
    if (!/^[a-z].{0,44}$/.test(name) || name === 'istiod')
      badProps(
        this.node.path,
        `a gateway cannot be named ${name}`,
        'set name: at most 45 characters, starting with a letter, and not istiod',
      );
    const labels = [
      namespaceLabels,
      settingsAround(this).namespaces?.[namespace]?.labels,
      namespace === mesh.namespace ? declarationOf(mesh).namespaceLabels : undefined,
    ];
    if (
      /^kube-(system|public|node-lease)$/.test(namespace) ||
      labels.some((some) => some?.['istio-injection'] === 'disabled')
    ) {
      badProps(
        this.node.path,
        `Istio does not inject in ${namespace}, so the gateway's pods would get no image`,
        'use another namespace, or remove its label istio-injection: disabled',
      );
    }
  }
}

/** In a Gateway, a wildcard stands for any number of labels. */
function serves(pattern: string, host: string): boolean {
  return pattern === host || (pattern.startsWith('*') && host.endsWith(pattern.slice(1)));
}

/** In a certificate, it stands for one. */
function certifies(pattern: string, host: string): boolean {
  return pattern === host || pattern === host.replace(/^[^.]+/, '*');
}
