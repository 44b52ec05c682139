import { ApiObject, Chart, Cron, Duration, JsonPatch, Lazy, Size } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { serialize } from '../../src/constructs/serialize';
import { testApp } from '../support/app';

const newChart = () => new Chart(testApp(), 'chart', { namespace: 'demo' });
const plain = (fields) =>
  serialize(
    new ApiObject(newChart(), 'a', { apiVersion: 'example.com/v1', kind: 'Thing', metadata: { name: 'a' }, ...fields }),
    [],
  );

test('nulls and keys that JavaScript treats specially survive', () => {
  const spec = JSON.parse('{"a":null,"list":[null],"constructor":"x","__proto__":"y","resolve":"z"}');
  expect(JSON.stringify(plain({ spec }).spec)).toBe(JSON.stringify(spec));
});

test('lazy values, unions and resolvers are applied', () => {
  expect(
    plain({ spec: { lazy: Lazy.any({ produce: () => [1] }), port: kplus.k8s.IntOrString.fromNumber(80) } }).spec,
  ).toEqual({ lazy: [1], port: 80 });
  const object = new ApiObject(newChart(), 'a', { apiVersion: 'v1', kind: 'ConfigMap', data: { a: '$X' } });
  const resolver = { resolve: (context) => context.value === '$X' && context.replaceValue(context.key.join('.')) };
  expect(serialize(object, [resolver]).data).toEqual({ a: 'data.a' });
});

test.each([
  [new Date(0), 'a Date'],
  [NaN, 'NaN'],
  [() => 1, 'a Function'],
])('%p is refused with its path and place', (value, text) => {
  expect(() => plain({ spec: { list: [value] } })).toThrow(
    new RegExp(`serialize.test.ts:\\d+: chart/a: spec.list\\[0\\] is ${text}`),
  );
});

test('an imported class keeps what it would drop: upstream spelling, typos, bare numbers and patches', () => {
  const spec = {
    clusterIp: 'None',
    externalIPs: ['192.0.2.1'],
    selectr: { a: 'b' },
    ports: [{ port: 80, targetPort: 8080 }],
  };
  const service = new kplus.k8s.KubeService(newChart(), 'a', { metadata: { name: 'a' }, spec });
  service.addJsonPatch(JsonPatch.add('/spec/trafficDistribution', 'PreferClose'));
  expect(serialize(service, []).spec).toEqual({
    clusterIP: 'None',
    externalIPs: ['192.0.2.1'],
    selectr: { a: 'b' },
    ports: spec.ports,
    trafficDistribution: 'PreferClose',
  });
});

test('a class of the user that leaves a field out is obeyed', () => {
  class Quiet extends ApiObject {
    toJson() {
      return { ...super.toJson(), extra: undefined };
    }
  }
  expect(
    serialize(new Quiet(newChart(), 'a', { apiVersion: 'v1', kind: 'ConfigMap', extra: 1 }), []),
  ).not.toHaveProperty('extra');
});

function plusObjects() {
  const chart = newChart();
  const config = new kplus.ConfigMap(chart, 'config', { data: { a: 'b' } });
  const password = new kplus.BasicAuthSecret(chart, 'auth', { username: 'u', password: 'p' });
  const account = new kplus.ServiceAccount(chart, 'account', { secrets: [password] });
  const claim = new kplus.PersistentVolumeClaim(chart, 'claim', {
    storage: Size.gibibytes(1),
    accessModes: [kplus.PersistentVolumeAccessMode.READ_WRITE_ONCE],
  });
  const volumes = [
    kplus.Volume.fromConfigMap(chart, 'v1', config),
    kplus.Volume.fromSecret(chart, 'v2', password),
    kplus.Volume.fromPersistentVolumeClaim(chart, 'v3', claim),
    kplus.Volume.fromEmptyDir(chart, 'v4', 'tmp', { sizeLimit: Size.mebibytes(1) }),
    kplus.Volume.fromHostPath(chart, 'v5', 'host', { path: '/x' }),
    kplus.Volume.fromNfs(chart, 'v6', 'nfs', { server: 's', path: '/' }),
    kplus.Volume.fromCsi(chart, 'v7', 'driver'),
  ];
  const container = {
    image: 'nginx',
    ports: [{ number: 80, name: 'http', hostIp: '127.0.0.1' }],
    envVariables: {
      A: kplus.EnvValue.fromConfigMap(config, 'a'),
      B: password.envValue('password'),
      C: kplus.EnvValue.fromFieldRef(kplus.EnvFieldPaths.POD_IP),
      D: kplus.EnvValue.fromResource(kplus.ResourceFieldPaths.CPU_LIMIT, { divisor: '1' }),
    },
    envFrom: [kplus.Env.fromConfigMap(config, 'X')],
    liveness: kplus.Probe.fromHttpGet('/', { periodSeconds: Duration.seconds(3) }),
    readiness: kplus.Probe.fromCommand(['true']),
    lifecycle: { preStop: kplus.Handler.fromTcpSocket() },
    securityContext: { user: 1, capabilities: { drop: [kplus.Capability.ALL] } },
    volumeMounts: volumes.map((volume, index) => ({ path: `/m${index}`, volume, readOnly: true })),
  };
  const pod = {
    containers: [container],
    initContainers: [{ image: 'busybox' }],
    serviceAccount: account,
    hostAliases: [{ ip: '192.0.2.1', hostnames: ['a'] }],
    dns: { options: [{ name: 'ndots', value: '1' }] },
    securityContext: { sysctls: [{ name: 'a', value: 'b' }] },
  };
  const web = new kplus.Deployment(chart, 'web', {
    ...pod,
    spread: true,
    strategy: kplus.DeploymentStrategy.rollingUpdate(),
  });
  web.exposeViaService({ ports: [{ port: 80, targetPort: 80, name: 'http' }] }).exposeViaIngress('/');
  web.scheduling.tolerate(kplus.Node.tainted(kplus.NodeTaintQuery.exists('a')));
  web.scheduling.attract(kplus.Node.labeled(kplus.NodeLabelQuery.is('a', 'b')), { weight: 1 });
  const store = new kplus.StatefulSet(chart, 'store', pod);
  web.connections.allowTo(store);
  web.permissions.grantRead(account);
  new kplus.HorizontalPodAutoscaler(chart, 'scale', {
    target: web,
    maxReplicas: 3,
    metrics: [kplus.Metric.resourceCpu(kplus.MetricTarget.averageUtilization(50))],
  });
  new kplus.CronJob(chart, 'cron', { ...pod, schedule: Cron.daily() });
  new kplus.Job(chart, 'job', pod);
  new kplus.DaemonSet(chart, 'daemon', pod);
  new kplus.ClusterRole(chart, 'role', {
    rules: [{ verbs: ['get'], endpoints: [kplus.ApiResource.PODS, kplus.NonApiResource.of('/x')] }],
  }).bind(account);
  new kplus.Ingress(chart, 'ingress', {
    tls: [{ hosts: ['a'], secret: password }],
    defaultBackend: kplus.IngressBackend.fromResource(config),
  });
  new kplus.AwsElasticBlockStorePersistentVolume(chart, 'disk', {
    volumeId: 'a',
    storage: Size.gibibytes(1),
  }).reserve();

  return chart.node.findAll().filter((construct) => construct instanceof ApiObject);
}

test('cdk8s-plus constructs give what stock cdk8s gives', () => {
  const stock = plusObjects().map((object) => object.toJson());
  expect(stock.length).toBeGreaterThan(20);
  expect(plusObjects().map((object) => serialize(object, []))).toEqual(stock);
});
