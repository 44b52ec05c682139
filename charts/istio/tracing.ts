import { DNS_NAME, props, type Data } from 'argosmith/kit';
import * as v from 'valibot';
import type { TelemetrySpecTracing } from '../../imports/telemetry.istio.io';

export const tracingProps = props({
  /**
   * The Zipkin collector as host and port. `NAME.NAMESPACE` is a Service of this cluster.
   * @default 'zipkin.istio-system:9411'
   */
  zipkinAddress: v.optional(
    v.pipe(v.string(), v.check(isAddress, "use a host and port, such as 'zipkin.istio-system:9411'")),
    'zipkin.istio-system:9411',
  ),
  /**
   * The percentage of requests that are traced.
   * @default 1
   */
  sampling: v.optional(v.pipe(v.number(), v.minValue(0, 'use 0 to 100'), v.maxValue(100, 'use 0 to 100')), 1),
});

interface TracingConfig {
  readonly provider?: Data;
  readonly telemetry?: TelemetrySpecTracing;
  readonly proxyConfig?: Data;
}

function isAddress(address: string): boolean {
  const [, host = '', port] = /^(.+\..+):(\d+)$/.exec(address) ?? [];
  return DNS_NAME.test(host) && Number(port) >= 1 && Number(port) <= 65_535;
}

/**
 * A provider must be a service that the mesh knows, by its full name. Any other collector goes straight into the
 * proxies' settings.
 */
export function tracingConfig(
  tracing: v.InferOutput<typeof tracingProps> | undefined,
  clusterDomain: string,
): TracingConfig {
  if (!tracing) return {};
  const { zipkinAddress: address, sampling } = tracing;
  const [host, port] = address.split(':');
  const [name, namespace, ...rest] = host.split('.');
  if (!['', 'svc', `svc.${clusterDomain}`].includes(rest.join('.')))
    return { proxyConfig: { zipkin: { address }, sampling } };
  return {
    provider: { name: 'zipkin', zipkin: { service: `${name}.${namespace}.svc.${clusterDomain}`, port: Number(port) } },
    telemetry: { providers: [{ name: 'zipkin' }], randomSamplingPercentage: sampling },
  };
}
