// A pod's variables and volumes, from the API server. Each throws while something that the pod requires is missing.
const { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { expand } = require('./container');

/** Gives a function that reads each ConfigMap or Secret of a namespace once. */
function readerOf(api, namespace) {
  const seen = new Map();
  return async (resource, { name, secretName = name, optional }) => {
    const path = `/api/v1/namespaces/${namespace}/${resource}/${secretName}`;
    if (!seen.has(path)) seen.set(path, await api('GET', path));
    if (!seen.get(path) && !optional) throw new Error(`waits for ${resource}/${secretName}`);
    const entries = Object.entries(seen.get(path)?.data ?? {});
    return Object.fromEntries(
      entries.map(([key, value]) => [key, resource === 'secrets' ? Buffer.from(value, 'base64').toString() : value]),
    );
  };
}

async function variablesOf(api, pod, container) {
  const read = readerOf(api, pod.metadata.namespace);
  const env = {};
  for (const { configMapRef, secretRef } of container.envFrom ?? [])
    Object.assign(env, await read(secretRef ? 'secrets' : 'configmaps', secretRef ?? configMapRef));
  for (const { name, value = '', valueFrom } of container.env ?? []) {
    const { fieldRef, secretKeyRef, configMapKeyRef } = valueFrom ?? {};
    const reference = secretKeyRef ?? configMapKeyRef;
    const found = reference && (await read(secretKeyRef ? 'secrets' : 'configmaps', reference))[reference.key];
    if (reference && found === undefined && !reference.optional)
      throw new Error(`waits for key ${reference.key} of ${reference.name}`);
    if (!reference) env[name] = fieldRef ? fieldOf(pod, fieldRef) : expand(value, env);
    else if (found !== undefined) env[name] = found;
  }
  return env;
}

/** Writes the volumes, or brings them up to date, and gives their folders by name. */
async function writeVolumes(api, pod, folder) {
  const read = readerOf(api, pod.metadata.namespace);
  const folders = new Map();
  for (const volume of pod.spec.volumes ?? []) {
    const path = join(folder, 'volumes', volume.name);
    mkdirSync(path, { recursive: true });
    folders.set(volume.name, path);
    if (volume.emptyDir || volume.persistentVolumeClaim) continue;
    const files = {};
    for (const { configMap, secret, downwardAPI, serviceAccountToken } of volume.projected?.sources ?? [volume]) {
      const source = secret ?? configMap;
      const data = source && (await read(secret ? 'secrets' : 'configmaps', source));
      for (const { key, path: name } of source?.items ?? Object.keys(data ?? {}).map((key) => ({ key, path: key })))
        if (key in data) files[name] = data[key];
      for (const item of downwardAPI?.items ?? []) files[item.path] = fieldOf(pod, item.fieldRef);
      if (serviceAccountToken)
        files[serviceAccountToken.path] = textOf(join(path, serviceAccountToken.path)) ?? (await tokenOf(api, pod));
    }
    for (const name of readdirSync(path)) if (!(name in files)) rmSync(join(path, name));
    for (const [name, text] of Object.entries(files))
      if (textOf(join(path, name)) !== text) writeFileSync(join(path, name), text);
  }
  return folders;
}

async function tokenOf(api, { metadata: { namespace }, spec: { serviceAccountName } }) {
  const answer = await api('POST', `/api/v1/namespaces/${namespace}/serviceaccounts/${serviceAccountName}/token`, {
    spec: { expirationSeconds: 86_400 },
  });
  if (!answer) throw new Error(`waits for serviceaccounts/${serviceAccountName}`);
  return answer.status.token;
}

const fieldOf = (pod, { fieldPath }) => fieldPath.split('.').reduce((value, key) => value?.[key], pod) ?? '';
const textOf = (file) => (existsSync(file) ? readFileSync(file, 'utf8') : undefined);

module.exports = { variablesOf, writeVolumes };
