// The comments of one pull request on loopback, by GitHub's and GitLab's API. Others have written 120 already.
const { writeFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { text } = require('node:stream/consumers');

const [file, port] = process.argv.slice(2);
const comments = [];
const add = (name, body) =>
  comments.push({ id: comments.length + 1, body, user: { login: name }, author: { username: name } });
for (let count = 0; count < 120; count++) add('someone', '<!-- argosmith diff -->\nA quotation.');

createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const { authorization, 'private-token': token } = request.headers;
  if (authorization !== 'Bearer token' && token !== 'token') return response.writeHead(401).end();
  const sent = JSON.parse((await text(request)) || '{}');
  const route = `${request.method} ${pathname}`;
  const list = ['/repos/me/lab/issues/1/comments', '/projects/7/merge_requests/1/notes'].includes(pathname);
  const id = /^(?:PATCH \/repos\/me\/lab\/issues\/comments|PUT \/projects\/7\/merge_requests\/1\/notes)\/(\d+)$/.exec(
    route,
  )?.[1];
  const [page, size] = ['page', 'per_page'].map((name) => Number(searchParams.get(name)));
  if (route === 'GET /user') return response.end('{ "username": "pipeline" }');
  if (list && request.method === 'GET')
    return response.end(JSON.stringify(comments.slice((page - 1) * size, page * size)));
  if (list) add('pipeline', sent.body);
  else if (id) comments[id - 1].body = sent.body;
  else if (!route.startsWith('POST /repos/me/lab/statuses/')) return response.writeHead(404).end();
  writeFileSync(file, JSON.stringify(comments.slice(120).map(({ body }) => body)));
  response.end('{}');
}).listen(Number(port), '127.0.0.1', () => console.log('listening'));
