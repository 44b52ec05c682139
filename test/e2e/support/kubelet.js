// Stands in for the scheduler and the kubelet. It is a process of its own, so it goes on while a test waits for a command.
const { once } = require('node:events');
const { mkdirSync } = require('node:fs');
const { join } = require('node:path');
const { createInterface } = require('node:readline');
const { Readable } = require('node:stream');
const { setTimeout: sleep } = require('node:timers/promises');
const { startContainer } = require('./container');
const { variablesOf, writeVolumes } = require('./pod-inputs');

const { url, token, images, idle, folder: podsFolder } = JSON.parse(process.env.KUBELET);
const POD_IP = process.env.ARGOSMITH_POD_IP;
const NODE = 'stand-in';
/** The ApplicationSet controller shares Argo CD's image, and would take ports of the server and the repo server. */
const APPLICATION_SET_PORTS = { 8080: 18080, 8081: 18081 };
const pods = new Map();

/** Undefined for an image that we cannot run. */
function imageOf(container) {
  const [name, tag] = container.image.split('@')[0].split('/').at(-1).split(':');
  const image = images[`${name}:${tag}`] ?? images[name];
  return image && container.name.includes('applicationset') ? { ...image, ports: APPLICATION_SET_PORTS } : image;
}

/** Gives undefined for an object that is not there. */
async function api(method, path, body) {
  const headers = {
    authorization: `Bearer ${token}`,
    'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
  };
  const response = await fetch(url + path, { method, headers, body: body && JSON.stringify(body) });
  const answer = await response.json();
  if (response.ok || response.status === 404) return response.ok ? answer : undefined;
  throw new Error(`${method} ${path}: ${answer.message}`);
}

class Pod {
  children = new Set();
  stopped = false;
  writing = Promise.resolve();

  constructor(pod) {
    this.pod = pod;
    this.path = `/api/v1/namespaces/${pod.metadata.namespace}/pods/${pod.metadata.name}`;
    this.folder = join(podsFolder, pod.metadata.name);
    this.isJob = pod.spec.restartPolicy !== 'Always';
  }

  async run() {
    const { metadata, spec } = this.pod;
    await api('POST', `${this.path}/binding`, {
      metadata: { name: metadata.name },
      target: { kind: 'Node', name: NODE },
    });
    if (spec.containers[0].image.endsWith(':stuck')) return;
    for (const { claimName } of (spec.volumes ?? []).flatMap((volume) => volume.persistentVolumeClaim ?? [])) {
      const claim = `/api/v1/namespaces/${metadata.namespace}/persistentvolumeclaims/${claimName}/status`;
      await this.until(
        async () =>
          (await api('PATCH', claim, { status: { phase: 'Bound' } })) ??
          Promise.reject(new Error(`waits for claim ${claimName}`)),
      );
    }
    if (imageOf(spec.containers[0]) && !idle.some((part) => metadata.name.includes(part))) await this.runForReal();
    await this.report(this.isJob ? 'Succeeded' : 'Running');
  }

  async runForReal() {
    const { spec } = this.pod;
    mkdirSync(this.folder, { recursive: true });
    this.volumes = await this.until(() => writeVolumes(api, this.pod, this.folder));
    for (const container of spec.initContainers ?? []) await this.keepRunning(container, true);
    if (this.isJob) return Promise.all(spec.containers.map((container) => this.keepRunning(container, true)));
    // In a rollout, the old pod must give up its ports.
    const isReplaced = (other) => other !== this && other.pod.spec.containers[0].name === spec.containers[0].name;
    await Promise.all([...pods.values()].filter(isReplaced).map((other) => other.stop()));
    for (const container of spec.containers) this.keepRunning(container, false).catch(() => {});
    for (const container of spec.containers) await this.until(() => this.probe(container));
  }

  async keepRunning(container, mayFinish) {
    const { hostname, port } = new URL(url);
    for (let pause = 2000; ; pause = Math.min(2 * pause, 120_000)) {
      const own = await this.until(() => variablesOf(api, this.pod, container));
      const env = {
        HOSTNAME: this.pod.metadata.name,
        KUBERNETES_SERVICE_HOST: hostname,
        KUBERNETES_SERVICE_PORT: port,
        ...own,
      };
      const child = startContainer(container, imageOf(container), env, this.volumes, this.folder);
      this.children.add(child);
      const [code] = await once(child, 'exit');
      this.children.delete(child);
      if (this.stopped || (code === 0 && mayFinish)) return;
      this.say(`${mayFinish ? 'failed' : 'crashed'}: ${container.name} exited with ${code}`);
      await sleep(pause);
    }
  }

  async probe(container) {
    const { readinessProbe: { httpGet } = {}, ports = [] } = container;
    if (this.children.size < this.pod.spec.containers.length) throw new Error('starts');
    if (!httpGet) return;
    const port = ports.find(({ name }) => name === httpGet.port)?.containerPort ?? httpGet.port;
    const moved = imageOf(container).ports?.[port] ?? port;
    const { status } = await fetch(`http://127.0.0.1:${moved}${httpGet.path}`, { redirect: 'manual' });
    if (status >= 400) throw new Error(`its readiness probe gives ${status}`);
  }

  /** Brings the volumes up to date, one write after the other. */
  refreshVolumes() {
    if (!this.volumes || this.isJob || this.stopped) return;
    this.writing = this.writing
      .then(() => writeVolumes(api, this.pod, this.folder))
      .catch((error) => this.say(error.message));
  }

  /** Retries until `attempt` works, or the pod is stopped. */
  async until(attempt) {
    for (let last; ; await sleep(500)) {
      try {
        const result = await attempt();
        if (!this.stopped) return result;
      } catch (error) {
        if (error.message !== last) this.say((last = error.message));
      }
      if (this.stopped) throw new Error('stopped');
    }
  }

  report(phase) {
    const conditions = [
      { type: 'Ready', status: phase === 'Running' ? 'True' : 'False', lastTransitionTime: new Date().toISOString() },
    ];
    return api('PATCH', `${this.path}/status`, {
      metadata: { uid: this.pod.metadata.uid },
      status: { phase, conditions, podIP: POD_IP, podIPs: [{ ip: POD_IP }] },
    });
  }

  stop() {
    this.stopped = true;
    return Promise.all([...this.children].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
  }

  say(text) {
    console.log(`${this.pod.metadata.name} ${text}`);
  }
}

async function onPod(item, type) {
  const { uid, deletionTimestamp } = item.metadata;
  const pod = pods.get(uid) ?? new Pod(item);
  if (type === 'DELETED') {
    await pod.stop();
  } else if (deletionTimestamp) {
    await pod.stop();
    if (!['Succeeded', 'Failed'].includes(item.status.phase)) await pod.report('Failed');
    await api('DELETE', pod.path, { gracePeriodSeconds: 0, preconditions: { uid } });
  } else if (!pods.has(uid)) {
    pods.set(uid, pod);
    pod.run().catch((error) => pod.say(error.message));
  }
}

function onVolumeSource({ metadata: { namespace, name } }) {
  for (const pod of pods.values()) {
    const { metadata, spec } = pod.pod;
    if (metadata.namespace === namespace && JSON.stringify(spec.volumes ?? []).includes(`"${name}"`))
      pod.refreshVolumes();
  }
}

/** A watch starts with every object that is there, so nothing is missed when it is opened again. */
async function watch(resource, handle) {
  const complain = (error) => console.log(error.message);
  const follow = async () => {
    const { body } = await fetch(`${url}/api/v1/${resource}?watch=1&resourceVersion=0&timeoutSeconds=240`, {
      headers: { authorization: `Bearer ${token}` },
    });
    for await (const line of createInterface({ input: Readable.fromWeb(body) })) {
      const { type, object } = JSON.parse(line);
      if (!object?.metadata?.uid) throw new Error(`the watch of ${resource} ended: ${line}`);
      await Promise.resolve(handle(object, type)).catch(complain);
    }
  };
  for (;;) await follow().catch((error) => sleep(1000, complain(error)));
}

async function main() {
  process.on('SIGTERM', () => Promise.all([...pods.values()].map((pod) => pod.stop())).then(() => process.exit()));
  await api('POST', '/api/v1/nodes', { metadata: { name: NODE } });
  await Promise.all([watch('pods', onPod), watch('configmaps', onVolumeSource), watch('secrets', onVolumeSource)]);
}

void main();
