import {
  parseOwnProps,
  WAIVE_ANNOTATION,
  clusterScopeOf,
  GitOpsChart,
  chartEntries,
  chartPropsOf,
  objectName,
  text,
  badProps,
  byShape,
  props,
  CILIUM_VERSION,
} from 'argosmith/kit';
import { JsonPatch } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import * as v from 'valibot';
import {
  CiliumL2AnnouncementPolicy,
  CiliumLoadBalancerIPPool,
  CiliumLoadBalancerIPPoolV2Alpha1,
} from '../../imports/cilium.io';
import { labelSelector, listOf, nameOrId } from '../shared/props';
import { findOverlap, intervalOf, type Interval } from './addresses';

const announcements = props({
  /**
   * The policy's name.
   * @default the pool's name
   */
  name: v.optional(objectName),
  /**
   * Regular expressions for the network interfaces that answer.
   * @default all
   */
  interfaces: v.optional(listOf(text)),
  /**
   * The nodes that answer.
   * @default all nodes
   */
  nodeSelector: v.optional(labelSelector),
  /**
   * Also announces the `externalIPs` of Services, with which anyone who may create a Service can claim any address on
   * the network.
   * @default false
   */
  externalIPs: v.optional(v.boolean()),
});

const cidrBlock = props({
  /** Such as `192.0.2.0/28`. */
  cidr: v.string(),
});

const rangeBlock = props({
  /** The first address. */
  start: v.string(),
  /**
   * The last address.
   * @default `start`
   */
  stop: v.optional(v.string()),
});

const ciliumLoadBalancerProps = props({
  /** The addresses, IPv4 or IPv6: each `{ cidr }` or `{ start, stop }`. Without `stop` it is one address. */
  blocks: listOf(byShape([[cidrBlock, 'cidr']], rangeBlock)),
  /**
   * The pool's name.
   * @default the construct's id
   */
  name: v.optional(objectName),
  /**
   * The Services that get, and have announced, an address from this pool.
   * @default all
   */
  serviceSelector: v.optional(labelSelector),
  /**
   * Whether the first and last address of a CIDR are handed out.
   * @default Cilium's own: true from 1.16 on
   */
  allowFirstLastIPs: v.optional(v.boolean()),
  /**
   * The policy that has nodes answer ARP and NDP for the addresses. `false` leaves it out, for BGP.
   * @default on every node and interface
   */
  l2Announcements: v.optional(byShape([[v.literal(false), false]], announcements), {}),
  /**
   * The cluster's Cilium, 1.13 or later, which decides the API versions.
   * @default '1.20'
   */
  ciliumVersion: v.optional(
    v.pipe(
      v.string(),
      v.regex(/^v?1\.(1[3-9]|[2-9]\d)(\.\d+)?$/, "use a version from 1.13 on, such as '1.18' or '1.18.3'"),
    ),
    CILIUM_VERSION,
  ),
  /**
   * Applies the pool along with Argo CD, whose own ingress may need an address.
   * @default true
   */
  bootstrap: v.optional(v.boolean(), true),
  /**
   * Merged over the spec of the chart's Application. `null` removes a field.
   * @default none
   */
  application: chartEntries.application,
});

export type CiliumLoadBalancerProps = v.InferInput<typeof ciliumLoadBalancerProps>;
type Checked = v.InferOutput<typeof ciliumLoadBalancerProps>;

/** The minor version of Cilium that brought each. */
const SINCE = { l2Announcements: 14, blocks: 15, poolV2: 18 };

const intervalsByCluster = new WeakMap<IConstruct, readonly Interval[]>();

/**
 * A pool of addresses for LoadBalancer Services, announced on the local network. Cilium itself is installed
 * separately.
 */
export class CiliumLoadBalancer extends GitOpsChart {
  constructor(scope: Construct, id: string, given: CiliumLoadBalancerProps) {
    const props = parseOwnProps(ciliumLoadBalancerProps, given, id, new.target !== CiliumLoadBalancer);
    super(scope, id, chartPropsOf(props));
    const name = nameOrId(props.name, id);
    const minor = Number(props.ciliumVersion.split('.')[1]);
    this.#refuseIdle(props, minor);
    this.#reserve(props.blocks, name);
    this.#addPool(props, name, minor);

    if (!props.l2Announcements) return;
    const { name: policyName = name, interfaces, nodeSelector, externalIPs } = props.l2Announcements;
    new CiliumL2AnnouncementPolicy(this, 'announcements', {
      metadata: { name: policyName },
      spec: { loadBalancerIPs: true, externalIPs, interfaces, nodeSelector, serviceSelector: props.serviceSelector },
    });
  }

  #refuseIdle({ blocks, allowFirstLastIPs, l2Announcements, ciliumVersion }: Checked, minor: number): void {
    const tooOld = (feature: string, since: number, fix: string): void => {
      if (minor < since)
        badProps(this.node.path, `Cilium ${ciliumVersion} has no ${feature}`, `${fix}, or upgrade to 1.${since}`);
    };
    if (l2Announcements) tooOld('L2 announcements', SINCE.l2Announcements, 'set l2Announcements: false');
    if (blocks.some((block) => 'start' in block)) tooOld('ranges', SINCE.blocks, 'use cidr');
    if (allowFirstLastIPs === undefined) return;
    tooOld('allowFirstLastIPs', SINCE.blocks, 'remove it');
    if (!blocks.some((block) => 'cidr' in block))
      badProps(this.node.path, 'allowFirstLastIPs has no effect on ranges', 'remove it');
  }

  /** Cilium disables a pool that overlaps itself or an older one. */
  #reserve(blocks: Checked['blocks'], name: string): void {
    const own = blocks.map((block, index) =>
      intervalOf(block, `pool ${name}`, (message, fix) => badProps(this.node.path, `blocks[${index}] ${message}`, fix)),
    );
    const cluster = clusterScopeOf(this);
    const all = [...(intervalsByCluster.get(cluster) ?? []), ...own];
    const [one, other] = findOverlap(all) ?? [];
    if (one && other)
      badProps(this.node.path, `${one.label} overlaps ${other.label}`, 'give each address to one block only');
    intervalsByCluster.set(cluster, all);
  }

  #addPool({ blocks, serviceSelector, allowFirstLastIPs }: Checked, name: string, minor: number): void {
    const Pool = minor >= SINCE.poolV2 ? CiliumLoadBalancerIPPool : CiliumLoadBalancerIPPoolV2Alpha1;
    const pool = new Pool(this, 'pool', {
      metadata: { name },
      spec: {
        blocks: blocks.map((block) =>
          'cidr' in block ? block : { start: block.start, stop: block.stop ?? block.start },
        ),
        serviceSelector,
        allowFirstLastIPs: allowFirstLastIPs === undefined ? undefined : allowFirstLastIPs ? 'Yes' : 'No',
      },
    });
    if (minor >= SINCE.blocks) return;
    pool.addJsonPatch(JsonPatch.move('/spec/blocks', '/spec/cidrs'));
    // The schema that we ship is that of a later Cilium, without this field.
    pool.metadata.addAnnotation(WAIVE_ANNOTATION, 'schema');
  }
}
