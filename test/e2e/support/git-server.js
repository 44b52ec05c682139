// Private git repositories over HTTPS: `git http-backend` behind a password.
const { execFile } = require('node:child_process');
const { readFileSync } = require('node:fs');
const { createServer } = require('node:https');

const { root, port, credentials, keyFile, certFile } = JSON.parse(process.env.GIT_SERVER);

createServer({ key: readFileSync(keyFile), cert: readFileSync(certFile) }, (request, response) => {
  if (request.headers.authorization !== `Basic ${Buffer.from(credentials).toString('base64')}`) {
    return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
  }
  const [path, query = ''] = request.url.split('?');
  const env = {
    PATH: process.env.PATH,
    GIT_PROJECT_ROOT: root,
    GIT_HTTP_EXPORT_ALL: '1',
    REQUEST_METHOD: request.method,
    PATH_INFO: path,
    QUERY_STRING: query,
    CONTENT_TYPE: request.headers['content-type'],
    HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
  };
  const backend = execFile(
    'git',
    ['http-backend'],
    { env, encoding: 'buffer', maxBuffer: Infinity },
    (_error, output) => {
      const end = output.indexOf('\r\n\r\n');
      const { Status = '200', ...headers } = Object.fromEntries(
        output
          .toString('latin1', 0, end)
          .split('\r\n')
          .map((line) => line.split(': ')),
      );
      response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4));
    },
  );
  request.pipe(backend.stdin).on('error', () => {});
}).listen(port, '127.0.0.1');
