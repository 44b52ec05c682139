import { decoded } from '../../support/app';
import { tempFolder } from '../../support/files';
import { mustRun } from '../../support/programs';

export const ARGOCD_URL = 'https://argocd.example.com';

/** One person's curl, with cookies, that reaches the server's own port in the name of ARGOCD_URL and verifies it. */
export function browserFor(world) {
  const { 'tls.crt': certificate } = decoded(world.server.get('secret', 'argocd-server-tls', '-n', 'argocd'));
  const cwd = tempFolder({ 'ca.pem': certificate });
  const route = '--connect-to argocd.example.com:443:127.0.0.1:8080';
  const flags = `-sSL --max-time 30 ${route} --cacert ca.pem -b cookies -c cookies`.split(' ');
  const open = (url, ...more) => {
    const output = mustRun('curl', [...flags, '-w', '\n%{http_code} %{url_effective}', ...more, url], { cwd });
    const [, body, status, landed] = /^([^]*)\n(\d+) (.*)$/.exec(output);
    return { status: Number(status), url: landed, body };
  };
  /** A GET, or with `data` a POST. */
  const api = (path, data = undefined) => {
    const post = data ? ['-H', 'Content-Type: application/json', '-d', JSON.stringify(data)] : [];
    const { status, body } = open(`${ARGOCD_URL}/api/${path}`, ...post);
    return { ...JSON.parse(body), status };
  };
  return { open, api };
}
