// Serves a folder on loopback as chart repositories and as an OCI registry. Anything under a `private` folder needs me:secret.
const { createHash } = require('node:crypto');
const { appendFileSync, existsSync, readFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');

const [root, port] = process.argv.slice(2);

createServer((request, response) => {
  const path = decodeURIComponent(new URL(request.url, 'http://127.0.0.1').pathname);
  appendFileSync(join(root, 'requests'), `${path}\n`);
  if (path.includes('/private/') && request.headers.authorization !== `Basic ${btoa('me:secret')}`)
    return response.writeHead(401, { 'www-authenticate': 'Basic realm="charts"' }).end();
  if (path === '/v2/') return response.end('{}');
  if (!existsSync(join(root, path))) return response.writeHead(404).end();
  const body = readFileSync(join(root, path));
  response
    .writeHead(200, {
      'content-length': body.length,
      'content-type': path.includes('/manifests/')
        ? 'application/vnd.oci.image.manifest.v1+json'
        : 'application/octet-stream',
      'docker-content-digest': `sha256:${createHash('sha256').update(body).digest('hex')}`,
    })
    .end(body);
}).listen(Number(port), '127.0.0.1', () => console.log('listening'));
