// Runs the shell of a pipeline's jobs as a forge's runner would: each job in a clone of its own, which has no key.

import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseYaml } from '../../../src/base/yaml/read';
import { tempFolder } from '../../support/files';
import { run } from '../../support/programs';
import { CLI, createProject } from '../../support/project';

/** The clone has this checkout installed, in place of what these would fetch. */
const INSTALLS = /^(npm ci|apk add)/;

export const readYaml = (project, path) => parseYaml(readFileSync(project.path(path), 'utf8'), path)[0].value;

export function cloneOf(remote, branch) {
  const clone = createProject();
  mkdirSync(clone.path('node_modules/.bin'));
  symlinkSync(CLI, clone.path('node_modules/.bin/argosmith'));
  clone.git('init');
  clone.git('remote', 'add', 'origin', remote);
  clone.git('fetch', 'origin');
  clone.git('checkout', '--force', '--detach', `origin/${branch}`);
  return clone;
}

function shell(clone, folder, script, env) {
  // A proxy of this machine's must not get what is meant for loopback, and npx must ask no registry.
  const local = { no_proxy: '127.0.0.1', npm_config_offline: 'true', npm_config_update_notifier: 'false' };
  return run('sh', ['-ec', script], { cwd: clone.path(folder), env: { ...clone.env, ...local, ...env } });
}

/** The three jobs on a pull request of the repository's own. Gives the outcome of each that ran. */
export function runOnGitHub(workflow, { remote, branch, api, repository, number, token, author }) {
  const temp = tempFolder();
  const isBot = branch.startsWith('renovate/');
  const outputs = () =>
    Object.fromEntries(
      Array.from(readFileSync(join(temp, 'output'), 'utf8').matchAll(/^(\w+)=(.*)$/gm), ([, ...pair]) => pair),
    );
  writeFileSync(join(temp, 'output'), '');
  const job = ({ steps, defaults }) => {
    const clone = cloneOf(remote, branch);
    const expressions = {
      '${{ github.token }}': token,
      '${{ github.event.pull_request.number }}': String(number),
      '${{ needs.check.outputs.diff }}': outputs().text,
      'github-actions[bot]': author,
    };
    let output = '';
    for (const step of steps.filter(({ run }) => run && !INSTALLS.test(run))) {
      if (step.if === "env.BOT == 'true'" && !isBot) continue;
      const result = shell(clone, defaults?.run['working-directory'] ?? '.', step.run, {
        RUNNER_TEMP: temp,
        GITHUB_OUTPUT: join(temp, 'output'),
        GITHUB_STEP_SUMMARY: join(temp, 'summary'),
        GITHUB_BASE_REF: 'main',
        GITHUB_HEAD_REF: branch,
        GITHUB_API_URL: api,
        GITHUB_REPOSITORY: repository,
        ...Object.fromEntries(Object.entries(step.env ?? {}).map(([name, value]) => [name, expressions[value]])),
      });
      output += result.output;
      if (result.status !== 0) return { status: result.status, output, clone };
    }
    return { status: 0, output, clone };
  };
  const check = job(workflow.jobs.check);
  const comment = job(workflow.jobs.comment);
  return { check, comment, push: check.status === 0 && outputs().patched ? job(workflow.jobs.push) : undefined };
}

/** The two jobs on a merge request of the project's own. */
export function runOnGitLab(pipeline, { remote, branch, api, token }) {
  const job = ({ script }, artifacts, env) => {
    const clone = cloneOf(remote, branch);
    clone.write(artifacts);
    clone.git('config', `url.${remote}.insteadOf`, `http://oauth2:${token}@127.0.0.1/me/lab.git`);
    const result = shell(clone, '.', script.filter((line) => !INSTALLS.test(line)).join('\n'), {
      BOT: String(branch.startsWith('renovate/')),
      CI_PROJECT_DIR: clone.dir,
      CI_PROJECT_URL: 'http://127.0.0.1/me/lab',
      CI_API_V4_URL: api,
      CI_MERGE_REQUEST_PROJECT_ID: '7',
      CI_MERGE_REQUEST_IID: '1',
      CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: branch,
      CI_MERGE_REQUEST_DIFF_BASE_SHA: clone.git('merge-base', 'HEAD', 'origin/main').trim(),
      ...env,
    });
    return { ...result, clone };
  };
  const [first, second] = Object.values(pipeline);
  const check = job(first, {}, {});
  const kept = first.artifacts.paths.filter((path) => existsSync(check.clone.path(path)));
  const artifacts = Object.fromEntries(kept.map((path) => [path, readFileSync(check.clone.path(path))]));
  return { check, comment: job(second, artifacts, { ARGOSMITH_TOKEN: token }) };
}
