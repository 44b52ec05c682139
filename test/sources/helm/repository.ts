import assert from 'node:assert';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { create } from 'tar';
import { sha256 } from '../../../src/base/hash';
import { tempFolder, writeFiles } from '../../support/files';
import { eventually, freePorts, startProcess } from '../../support/processes';
import { chartFiles, template } from './support';

export function archiveOf(files, folder = 'chart') {
  return create({ cwd: tempFolder(files), gzip: true, sync: true }, [folder]).read();
}

export async function startRepositories() {
  const root = tempFolder({ requests: '' });
  const [port] = await freePorts(1);
  const server = startProcess(process.execPath, [join(__dirname, 'repository-server.js'), root, String(port)]);
  await eventually(() => assert.match(server.log(), /listening/));
  const digestOf = (content) => `sha256:${sha256(content)}`;
  const readJson = (path, fallback) =>
    existsSync(join(root, path)) ? JSON.parse(readFileSync(join(root, path), 'utf8')) : fallback;

  /** Puts a version of the chart `demo` into the HTTP repository and the OCI path of this name, and gives its digest. */
  const publish = (repository, version, text = version, files = {}) => {
    const archive = archiveOf(
      chartFiles(
        {
          'values.yaml': 'suffix: ""',
          'templates/a.yaml': template('ConfigMap', 'a', `text: "${text}{{ .Values.suffix }}"`),
          ...files,
        },
        { version },
      ),
    );
    const metadata = { apiVersion: 'v2', name: 'demo', version };
    const others = readJson(`${repository}/index.yaml`, { entries: { demo: [] } }).entries.demo.filter(
      (entry) => entry.version !== version,
    );
    const entries = [...others, { ...metadata, urls: [`demo-${version}.tgz`], digest: sha256(archive) }];
    const config = JSON.stringify(metadata);
    const descriptor = (type, content) => ({
      mediaType: `application/vnd.cncf.helm.${type}`,
      digest: digestOf(content),
      size: content.length,
    });
    const manifest = JSON.stringify({
      schemaVersion: 2,
      config: descriptor('config.v1+json', config),
      layers: [descriptor('chart.content.v1.tar+gzip', archive)],
    });
    const oci = `v2/${repository}/demo`;
    writeFiles(root, {
      [`${repository}/index.yaml`]: JSON.stringify({ apiVersion: 'v1', entries: { demo: entries } }),
      [`${repository}/demo-${version}.tgz`]: archive,
      [`${oci}/tags/list`]: JSON.stringify({ tags: entries.map((entry) => entry.version) }),
      [`${oci}/manifests/${version}`]: manifest,
      [`${oci}/manifests/${digestOf(manifest)}`]: manifest,
      [`${oci}/blobs/${digestOf(config)}`]: config,
      [`${oci}/blobs/${digestOf(archive)}`]: archive,
    });
    return digestOf(archive);
  };
  return {
    publish,
    serve: (path, content) => writeFiles(root, { [path]: content }),
    stop: server.stop,
    host: `127.0.0.1:${port}`,
    requests: () => readFileSync(join(root, 'requests'), 'utf8'),
  };
}
