// Serves the files of a folder on loopback, and prints its URL.

import { readFile } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';

const server = createServer(({ url = '' }, response) =>
  readFile(join(process.argv[2], basename(url)), (error, content) =>
    response.writeHead(error ? 404 : 200).end(content),
  ),
).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
// It ends with the benchmark.
process.stdin.on('end', () => process.exit()).resume();
