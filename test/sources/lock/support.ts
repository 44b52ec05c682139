import assert from 'node:assert';
import { join } from 'node:path';
import { tempFolder, writeFiles } from '../../support/files';
import { eventually, freePorts, startProcess } from '../../support/processes';

export async function startFileServer() {
  const root = tempFolder();
  const [port] = await freePorts(1);
  const server = startProcess(process.execPath, [join(__dirname, 'file-server.js'), root, String(port)]);
  await eventually(() => assert.match(server.log(), /listening/));
  return {
    url: `http://127.0.0.1:${port}`,
    publish: (files) => writeFiles(root, files),
    requests: () => server.log().trim().split('\n').slice(1),
    stop: server.stop,
  };
}
