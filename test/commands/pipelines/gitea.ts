// A real Gitea on loopback, as a forge on which Renovate can open pull requests.

import { chownSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { eventually, freePorts, startProcess } from '../../support/processes';
import { mustRun } from '../../support/programs';

const NOBODY = 65534;

export async function startGitea() {
  const [port] = await freePorts(1);
  const url = `http://127.0.0.1:${port}`;
  const home = mkdtempSync(join(tmpdir(), 'gitea-'));
  const config = join(home, 'app.ini');
  // Gitea asks to be run by an ordinary user.
  const isRoot = userInfo().uid === 0;
  const options = {
    ...(isRoot && { uid: NOBODY, gid: NOBODY }),
    cwd: home,
    env: { HOME: home, USER: isRoot ? 'nobody' : userInfo().username, GITEA_WORK_DIR: home },
  };
  writeFileSync(
    config,
    `[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = ${port}\nROOT_URL = ${url}/\nDISABLE_SSH = true\nOFFLINE_MODE = true
[database]\nDB_TYPE = sqlite3\n[security]\nINSTALL_LOCK = true\n[cron.update_checker]\nENABLED = false\n[actions]\nENABLED = false\n`,
  );
  if (isRoot) for (const path of [home, config]) chownSync(path, NOBODY, NOBODY);
  const gitea = (...args) => mustRun(process.env.ARGOSMITH_GITEA, ['--config', config, ...args], options);
  gitea('migrate');
  gitea(
    'admin',
    'user',
    'create',
    '--username=me',
    '--random-password',
    '--email=me@example.com',
    '--must-change-password=false',
  );
  const token = gitea('admin', 'user', 'generate-access-token', '--username=me', '--scopes=all', '--raw').trim();
  const server = startProcess(process.env.ARGOSMITH_GITEA, ['--config', config, 'web'], options);

  const api = async (path, body) => {
    const isForm = body instanceof FormData;
    const response = await fetch(`${url}/api/v1${path}`, {
      method: body ? 'POST' : 'GET',
      headers: {
        authorization: `Bearer ${token}`,
        connection: 'close',
        ...(!isForm && { 'content-type': 'application/json' }),
      },
      body: isForm ? body : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return response.headers.get('content-type').includes('json') ? response.json() : response.text();
  };
  await eventually(() => api('/version'));
  const stop = async () => {
    await server.stop();
    rmSync(home, { recursive: true, force: true });
  };
  return { url, token, api, stop };
}
