import type { k8s } from 'cdk8s-plus-28';
import type { Component, Install } from './install';

export function addServices(install: Install): void {
  const { IntOrString, KubeService } = install.k8s;
  const add = (component: Component, spec: k8s.ServiceSpec, { labels, annotations }: k8s.ObjectMeta = {}): void => {
    const metadata = install.metadataOf(component);
    new KubeService(install.scope, `${component}-service`, {
      metadata: { ...metadata, labels: { ...metadata.labels, ...labels }, annotations },
      spec: { ...spec, selector: install.selectorOf(component) },
    });
  };
  const onePort = (name: string, port: number, target: string): k8s.ServiceSpec => ({
    ports: [{ name, port, targetPort: IntOrString.fromString(target) }],
  });
  const { service } = install.values.server;
  // HTTP and HTTPS share one port of the server.
  const web = (name: string, port: number, nodePort: number | null): k8s.ServicePort => ({
    name,
    port,
    targetPort: IntOrString.fromNumber(8080),
    nodePort: (service.type === 'NodePort' && nodePort) || undefined,
  });

  add(
    'server',
    {
      type: service.type,
      ports: [
        web('http', service.servicePortHttp, service.nodePortHttp),
        {
          ...web('https', service.servicePortHttps, service.nodePortHttps),
          appProtocol: service.servicePortHttpsAppProtocol || undefined,
        },
      ],
    },
    service,
  );
  add('repo-server', onePort('tcp-repo-server', 8081, 'repo-server'));
  add('applicationset-controller', onePort('http-webhook', 7000, 'webhook'));
  add('redis', onePort('redis', 6379, 'redis'));
}

export function addNetworkPolicies(install: Install): void {
  const { IntOrString, KubeNetworkPolicy } = install.k8s;
  const add = (component: Component, ...ingress: k8s.NetworkPolicyIngressRule[]): void => {
    const spec = { podSelector: { matchLabels: install.selectorOf(component) }, policyTypes: ['Ingress'], ingress };
    new KubeNetworkPolicy(install.scope, `${component}-policy`, { metadata: install.metadataOf(component), spec });
  };
  const open = (port: string, from: k8s.NetworkPolicyPeer[]): k8s.NetworkPolicyIngressRule => ({
    from,
    ports: [{ port: IntOrString.fromString(port) }],
  });
  const pods = (...components: Component[]): k8s.NetworkPolicyPeer[] =>
    components.map((component) => ({ podSelector: { matchLabels: install.selectorOf(component) } }));
  const metrics = open('metrics', [{ namespaceSelector: {} }]);

  add('server', {});
  add(
    'repo-server',
    open('repo-server', pods('server', 'application-controller', 'applicationset-controller')),
    metrics,
  );
  add('application-controller', metrics);
  add('redis', open('redis', pods('server', 'repo-server', 'application-controller')));
}
