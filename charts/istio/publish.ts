import { badProps, declarationOf, hostname, type GitOpsChart } from 'argosmith/kit';
import * as v from 'valibot';
import { IstioGateway } from './gateway';

/** The props of a chart with a web interface that a gateway can publish. */
export const publishEntries = {
  /**
   * The name that people reach it by, over HTTPS.
   * @default none
   */
  hostname: v.optional(hostname),
  /**
   * The gateway that publishes `hostname`.
   * @default none: it is not published
   */
  gateway: v.optional(
    v.custom<IstioGateway>((input) => input instanceof IstioGateway, 'give an IstioGateway construct'),
  ),
};

export function publish(
  chart: GitOpsChart,
  { gateway, hostname }: { gateway?: IstioGateway; hostname?: string },
  service: string,
  port: number,
): void {
  if (!gateway) return;
  gateway.route(chart, {
    hostname: hostname ?? badProps(chart.node.path, 'gateway has no effect without hostname', 'set hostname'),
    service,
    port,
  });
  declarationOf(chart).needs.push({ kind: 'Service', namespace: chart.namespace, name: service });
}
