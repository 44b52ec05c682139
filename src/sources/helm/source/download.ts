// Fetches a chart's archive with `helm pull`, and so with helm's own credentials, certificates and plugins.

import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { InputError, RunError } from '../../../base/errors/finding';
import type { ProgramRun } from '../../../base/programs';
import type { Task } from '../../../base/threads';
import type { RemoteChart } from '../../../model/release';
import { unpack } from '../chart/archive';
import { digestOf } from '../chart/files';
import { readMap } from '../chart/tree';
import { causeOf, runHelm, withScratchFolder } from '../program';

export interface Download {
  /** What the chart's `version` resolved to. */
  readonly version: string;
  readonly digest: string;
  readonly archive: Uint8Array;
}

export const downloadTask: Task<RemoteChart, Download> = { name: 'download chart', start: () => download };

function download(chart: RemoteChart): Download {
  const archive = withScratchFolder((scratch) => {
    const folder = join(scratch, 'chart');
    mkdirSync(folder);
    const run = pull(chart, folder, scratch);
    if (!run.ok) throw pullFailure(causeOf(run), chart);
    return readFileSync(join(folder, readdirSync(folder)[0]));
  });
  const metadata = readMap(unpack(archive, `the download of ${chart.name}`).get('Chart.yaml'));
  return { version: String(metadata?.version), archive, digest: digestOf(archive) };
}

function pull({ repo, name, version }: RemoteChart, folder: string, scratch: string): ProgramRun {
  // With caches of its own, helm neither answers from an old index nor changes the user's.
  const env = { HELM_REPOSITORY_CACHE: join(scratch, 'index'), HELM_CONTENT_CACHE: join(scratch, 'content') };
  const pullWith = (...args: string[]): ProgramRun =>
    runHelm({ args: ['pull', `--version=${version}`, `--destination=${folder}`, ...args], env });
  if (repo.startsWith('oci://')) {
    const reference = `${withoutSlash(repo)}/${name}`;
    const run = pullWith(reference);
    const isPlainLoopback =
      /^oci:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(reference) &&
      run.stderr.includes('HTTP response to HTTPS client');
    return isPlainLoopback ? pullWith('--plain-http', reference) : run;
  }

  // `--repo` ignores the credentials of `helm repo add`; the repository's name there brings them along.
  const list = runHelm({ args: ['repo', 'list', '--output=json'] });
  const added = (list.ok ? (JSON.parse(list.stdout.toString() || '[]') as { name: string; url: string }[]) : []).find(
    ({ url }) => withoutSlash(url) === withoutSlash(repo),
  );
  // With `--repo`, helm wants an index of each repository that it knows, and so it is to know none.
  if (!added) return pullWith(`--repo=${repo}`, `--repository-config=${join(scratch, 'none.yaml')}`, name);
  const update = runHelm({ args: ['repo', 'update', '--', added.name], env });
  const failure = /Unable to get an update[^\n]*\n\s*(.*)/.exec(update.stdout.toString());
  if (failure || !update.ok) return { ...update, ok: false, stderr: failure?.[1] ?? update.stderr };
  return pullWith('--', `${added.name}/${name}`);
}

function withoutSlash(url: string): string {
  return url.replace(/\/+$/, '');
}

function pullFailure(fullCause: string, { repo, name, version }: RemoteChart): Error {
  const cause = fullCause
    .replace(/:\/\/[^/@\s]*@/g, '://')
    .replace(/\?[^\s"]*/g, '')
    .replace(/^.*cannot be reached: /, '');
  const isOci = repo.startsWith('oci://');
  if (/: 40[13]\b|code 40[13]\b|unauthorized|denied|credential not found/i.test(cause)) {
    const login = isOci ? `helm registry login ${repo.split('/')[2]}` : `helm repo add NAME ${repo} --username USER`;
    return new RunError({
      message: `${repo} refuses access to ${name}`,
      fix: `check the chart's name, and sign in with: ${login}`,
    });
  }
  if (
    /not found in|: not found$|no chart (name|version) found|could not locate a version|unable to locate any tags|improper constraint|name unknown/i.test(
      cause,
    )
  ) {
    const latest = isOci ? `helm show chart ${withoutSlash(repo)}/${name}` : `helm show chart ${name} --repo ${repo}`;
    return new InputError({
      message: `${repo} has no chart ${name} of version ${version}`,
      fix: `check name and version; this shows the latest: ${latest}`,
    });
  }
  return new RunError({
    message: `${name} cannot be downloaded from ${repo}: ${cause}`,
    fix: 'check the URL, the network and HTTPS_PROXY; a chart that was downloaded once needs no network',
  });
}
