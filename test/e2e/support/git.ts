import { join } from 'node:path';
import { tempFolder } from '../../support/files';
import { freePorts, startProcess } from '../../support/processes';
import { mustRun } from '../../support/programs';

export const GIT_TOKEN = 'token-of-the-test-repository';

/** An empty private repository, over HTTPS with a CA of its own. */
export async function startGitServer() {
  const root = tempFolder();
  const openssl = (name, ...args) =>
    mustRun(
      'openssl',
      [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-keyout',
        `${name}.key`,
        '-out',
        `${name}.pem`,
        '-subj',
        `/CN=${name}`,
        ...args,
      ],
      { cwd: root },
    );
  openssl('ca');
  openssl(
    'server',
    '-CA',
    'ca.pem',
    '-CAkey',
    'ca.key',
    '-addext',
    'subjectAltName=DNS:git.example.com',
    '-addext',
    'basicConstraints=CA:FALSE',
  );
  mustRun('git', ['init', '--bare', '--initial-branch=main', 'homelab.git'], { cwd: root });
  const [port] = await freePorts(1);
  const settings = {
    root,
    port,
    credentials: `git:${GIT_TOKEN}`,
    keyFile: join(root, 'server.key'),
    certFile: join(root, 'server.pem'),
  };
  const { stop } = startProcess(process.execPath, [join(__dirname, 'git-server.js')], {
    env: { GIT_SERVER: JSON.stringify(settings) },
  });
  return {
    stop,
    url: `https://git.example.com:${port}/homelab.git`,
    folder: join(root, 'homelab.git'),
    caFile: join(root, 'ca.pem'),
  };
}
