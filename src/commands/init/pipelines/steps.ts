// The shell of the pipelines. It is POSIX, and the same on GitHub and GitLab.

import { posix } from 'node:path';
import preset from '../../../../presets/renovate.json';
import { shellWord } from '../../../base/terminal';
import type { PackageManager } from '../package-manager';

export interface PipelineProject {
  /** The project's folder within the repository; empty at its top. */
  readonly folder: string;
  readonly outdir: string;
  readonly manager: Pick<PackageManager, 'restore' | 'run'>;
}

/** How a forge's API keeps the comments on a request. Each part is shell. */
export interface CommentApi {
  readonly header: string;
  readonly list: string;
  /** Of the comment `$id`. */
  readonly one: string;
  readonly updateMethod: 'PATCH' | 'PUT';
  /** The field of a comment that holds `$AUTHOR`, for jq. */
  readonly author: string;
}

/** The branches on which the pipeline synthesizes and pushes, by their first part. */
export const BOTS = ['renovate', 'dependabot'];

/** They download no package, and print nothing of their own. */
const QUIET_RUNNERS: Readonly<Record<string, string>> = {
  npx: 'npx --no-install',
  yarn: 'npx --yes corepack yarn run --silent',
};

/** Tells the pipelines of several projects in one repository apart. */
export function nameOf({ folder }: PipelineProject): string {
  return ['argosmith', ...(folder.match(/\w+/g) ?? [])].join('-');
}

/** From the repository's root. The rest of .argosmith/ may hold secrets. */
export function cachesOf({ folder }: PipelineProject): string[] {
  return ['cache', 'charts', 'files', 'bases'].map((name) => posix.join(folder, '.argosmith', name));
}

export function argosmith({ manager: { run } }: PipelineProject, command: string): string {
  return `${QUIET_RUNNERS[run] ?? run} argosmith ${command}`;
}

/** If synth fails, the diff says why, and check fails. */
export function synthStep(project: PipelineProject): string {
  return `${argosmith(project, 'synth')} || true`;
}

/** It compares with `$base`, and fills the caches, which check only reads. */
export function diffStep(project: PipelineProject, file: string): string {
  return `${argosmith(project, 'diff')} --ref "$base" --markdown > ${file} || true
[ -s ${file} ] || echo '### No diff: the log of the pipeline says why' > ${file}`;
}

export function patchStep(project: PipelineProject, file: string): string {
  return `${addOutput(project)}\ngit diff --cached --binary > ${file}`;
}

/** The patch comes from a job that ran the bot's packages, so only what synth writes is taken from it. */
export function commitStep(project: PipelineProject, file: string): string {
  return `git -C "$(git rev-parse --show-toplevel)" apply ${file}
${addOutput(project)}
git -c user.name=argosmith -c user.email=${preset.gitIgnoredAuthors[0]} commit -m 'Synthesize the update'`;
}

/** Posts the file, in place of the comment that it posted before. */
export function commentStep(project: PipelineProject, file: string, api: CommentApi): string {
  return `export MARK='<!-- ${nameOf(project)} diff -->'
api() { curl --fail --silent --show-error -H "${api.header}" -H 'Content-Type: application/json' "$@"; }
for page in $(seq 50); do
  api "${api.list}?per_page=100&page=$page" > comments.json
  id=$(jq 'first(.[] | select(${api.author} == env.AUTHOR and (.body | startswith(env.MARK))) | .id)' comments.json)
  if [ -n "$id" ] || [ "$(jq length comments.json)" -lt 100 ]; then break; fi
done
jq --raw-input --slurp '{ body: (env.MARK + "\\n" + .) }' ${file} > comment.json
if [ -n "$id" ]; then
  api -X ${api.updateMethod} --data @comment.json "${api.one}" > /dev/null
else
  api --data @comment.json "${api.list}" > /dev/null
fi`;
}

/** Lines for a block of YAML whose first line is indented already. */
export function indented(script: string, columns: number): string {
  return script.replaceAll('\n', `\n${' '.repeat(columns)}`);
}

function addOutput({ outdir }: PipelineProject): string {
  return `for path in ${shellWord(outdir)} argosmith.lock argosmith.secrets imports; do
  if [ -e "$path" ]; then git add --all -- "$path"; fi
done`;
}
