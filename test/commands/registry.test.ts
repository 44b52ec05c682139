import { once } from 'node:events';
import { createServer } from 'node:http';
import { tagsOf } from '../../src/commands/update/registry';

test('tags are listed page by page, with the token that the registry hands out', async () => {
  const server = createServer(({ url, headers }, response) => {
    const challenge = `Bearer realm="http://${headers.host}/token",service="registry",scope="repository:me/app:pull"`;
    if (url === '/token?service=registry&scope=repository%3Ame%2Fapp%3Apull')
      return response.end('{ "token": "free" }');
    if (headers.authorization !== 'Bearer free')
      return response.writeHead(401, { 'www-authenticate': challenge }).end();
    if (url.endsWith('last=v1')) return response.end('{ "tags": ["v2"] }');
    response.writeHead(200, { link: '</v2/me/app/tags/list?last=v1>; rel="next"' }).end('{ "tags": ["v1"] }');
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    expect(await tagsOf(`127.0.0.1:${server.address().port}/me/app`)).toEqual(['v1', 'v2']);
  } finally {
    server.close();
  }
});
