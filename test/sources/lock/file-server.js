// Serves the files of a folder on loopback, and logs each request. /endless never ends, and /page is HTML.

const { existsSync, readFileSync } = require('node:fs');
const { createServer } = require('node:http');
const { join } = require('node:path');

const [root, port] = process.argv.slice(2);
createServer((request, response) => {
  console.log(request.url);
  const file = join(root, request.url);
  if (request.url === '/endless') {
    const write = () => response.write(Buffer.alloc(1 << 20, '#'));
    response.on('drain', write);
    write();
  } else if (request.url === '/page') response.setHeader('content-type', 'text/html').end('<p>');
  else if (request.url === '/moved') response.writeHead(302, { location: '/a.yaml' }).end();
  else if (existsSync(file)) response.end(readFileSync(file));
  else response.writeHead(404).end();
}).listen(Number(port), '127.0.0.1', () => console.log('listening'));
