// Downloads files side by side, in the task process.

import { EnvHttpProxyAgent, fetch, type Response } from 'undici';
import { messageOf, type Problem } from '../../base/errors/finding';
import { MAX_FILE_BYTES } from '../../base/files';

const PROGRESS_MS = 3000;
const TIMEOUT_MINUTES = 10;
const CHECK = 'check the URL';

export type Downloaded = { readonly content: Buffer } | { readonly problem: Problem };

export function downloadTask(urls: readonly string[]): Promise<Downloaded[]> {
  // undici warns that its proxy agent is experimental, which is of no use to the user.
  process.removeAllListeners('warning');
  return Promise.all(urls.map((url) => download(url).catch((error: unknown) => unreachable(url, error))));
}

async function download(url: string): Promise<Downloaded> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  const progress = (verb: string): boolean => process.stderr.write(`${verb} ${url} (${Math.ceil(size / 1024)} KiB)\n`);
  process.stderr.write(`downloading ${url}\n`);
  const ticker = setInterval(() => progress('still downloading'), PROGRESS_MS);
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error(`no end in ${TIMEOUT_MINUTES} minutes`)), TIMEOUT_MINUTES * 6e4);
  try {
    const response = await fetch(url, { signal: stop.signal, dispatcher: new EnvHttpProxyAgent() });
    const problem = problemOf(url, response);
    if (problem) return { problem };
    for await (const chunk of response.body ?? []) {
      chunks.push(chunk);
      if ((size += chunk.length) > MAX_FILE_BYTES)
        return { problem: { message: `${url} is larger than the limit of ${MAX_FILE_BYTES >> 20} MiB`, fix: CHECK } };
    }
    progress('downloaded');
    return { content: Buffer.concat(chunks) };
  } finally {
    clearInterval(ticker);
    clearTimeout(timer);
    stop.abort();
  }
}

function problemOf(url: string, response: Response): Problem | undefined {
  if (!response.ok) {
    const fix = [401, 403].includes(response.status) ? 'download the file by hand, and commit it' : CHECK;
    return { message: `${url} answers with HTTP status ${response.status}`, fix };
  }
  if (url.startsWith('https:') && !response.url.startsWith('https:'))
    return { message: `${url} leads to an address without TLS`, fix: 'download the file by hand, and commit it' };
  if (response.headers.get('content-type')?.startsWith('text/html'))
    return { message: `${url} is a web page`, fix: 'use the URL of the raw file' };
  return undefined;
}

function unreachable(url: string, error: unknown): Downloaded {
  const message = `${url} cannot be downloaded: ${messageOf((error as Error).cause ?? error)}`;
  const fix = 'check the URL, the network and HTTPS_PROXY; a file that was downloaded once needs no network';
  return { problem: { message, fix } };
}
