import assert from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { RE2JS } from 're2js';
import preset from '../../../presets/renovate.json';
import { parseYaml } from '../../../src/base/yaml/read';
import { workflowFor } from '../../../src/commands/init/workflow';
import { tempFolder } from '../../support/files';
import { chartSource, deployment } from '../../support/objects';
import { eventually, freePorts, startProcess } from '../../support/processes';
import { describeWith, mustRun, run, testWith } from '../../support/programs';
import { createProject, mainTs } from '../../support/project';
import { cloneOf, runOnGitHub, runOnGitLab } from './runner';

const INSTALLED = { 'package.json': JSON.stringify({ dependencies: { argosmith: '0.1.0' } }) };
const pipelineFor = (forge, folder) =>
  workflowFor(forge, { folder, outdir: 'dist', manager: { restore: 'npm ci', run: 'npx' } });
const parsed = ({ text, path }) => parseYaml(text, path)[0].value;

testWith(['actionlint'], 'actionlint passes the workflow, whatever the folder is called', () => {
  for (const folder of ['', "infra/it's: ${{ here"]) {
    const { path, text } = pipelineFor('github', folder);
    expect(run('actionlint', [path], { cwd: tempFolder({ [path]: text }) })).toMatchObject({ status: 0, output: '' });
  }
});

test("no job that can write runs the project's code, or runs for a fork", () => {
  // To YAML 1.1, the key `on` is true.
  const { true: on, permissions, jobs } = parsed(pipelineFor('github', ''));
  expect([permissions, jobs.check.permissions, jobs.check.steps[0].with['persist-credentials']]).toEqual([
    {},
    { contents: 'read' },
    false,
  ]);
  for (const job of [jobs.comment, jobs.push]) {
    expect(job.if).toContain('github.event.pull_request.head.repo.full_name == github.repository &&');
    expect(JSON.stringify(job.steps)).not.toMatch(/\b(npx|npm|node)\b/);
  }
  expect(Object.keys(on)).toEqual(['push', 'pull_request']);
  const { argosmith: check, 'argosmith-publish': publish } = parsed(pipelineFor('gitlab', ''));
  expect(JSON.stringify(check)).not.toContain('TOKEN');
  for (const rule of publish.rules) expect(rule.if).toContain('SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID');
});

describeWith(['git', 'curl', 'jq'], "on a bot's branch", () => {
  test.each([
    ['github', '', runOnGitHub],
    ['gitlab', 'my infra', runOnGitLab],
  ])('%s synthesizes, pushes, and keeps one comment', async (forge, folder, runOn) => {
    const [port] = await freePorts(1);
    const file = join(tempFolder(), 'comments');
    const server = startProcess(process.execPath, [join(__dirname, 'comments-server.js'), file, String(port)]);
    try {
      await eventually(() => assert.match(server.log(), /listening/));
      const remote = tempFolder();
      mustRun('git', ['init', '--bare', remote]);
      const project = createProject(INSTALLED);
      const inFolder = { cwd: project.path(folder) };
      const edit = (image, replicas = 1) => {
        const web = deployment('web', { image });
        project.write({
          [join(folder, 'main.ts')]: mainTs(chartSource('web', [{ ...web, spec: { ...web.spec, replicas } }])),
        });
      };
      const push = (branch) => [
        project.git('add', '-A'),
        project.git('commit', '-m', 'Change'),
        project.git('push', '--force', remote, `HEAD:refs/heads/${branch}`),
      ];
      const branch = 'renovate/app-2.x';
      const request = {
        remote,
        branch,
        api: `http://127.0.0.1:${port}`,
        repository: 'me/lab',
        number: 1,
        token: 'token',
        author: 'pipeline',
      };
      const runPipeline = () => runOn(parsed(pipelineFor(forge, folder)), request);
      const comments = () => JSON.parse(readFileSync(file, 'utf8'));
      project.git('init');
      edit('example.com/app:1');
      project.synth([], inFolder);
      push('main');

      edit('example.com/app:2');
      push(branch);
      expect(runPipeline()).toMatchObject({ check: { status: 0 }, comment: { status: 0 } });
      expect(comments()).toEqual([expect.stringMatching(/### Routine[^]*example.com\/app: 1 -> 2/)]);
      const clone = cloneOf(remote, branch);
      expect(clone.cli(['check'], { cwd: clone.path(folder) }).status).toBe(0);
      expect(clone.git('log', '-1', '--format=%ae').trim()).toBe(preset.gitIgnoredAuthors[0]);

      edit('example.com/app:3', -1);
      push(branch);
      expect(runPipeline()).toMatchObject({ check: { status: 1 }, comment: { status: 0 } });
      expect(comments()).toEqual([expect.stringMatching(/### Do not merge[^]*replicas/)]);
      expect(cloneOf(remote, branch).git('rev-parse', 'HEAD')).toBe(project.git('rev-parse', 'HEAD'));
    } finally {
      await server.stop();
    }
  });
});

describeWith(['git'], "Renovate's preset", () => {
  const initialized = (files, args) => {
    const project = createProject({ 'infra/package.json': INSTALLED['package.json'], ...files });
    project.git('init');
    project.git('remote', 'add', 'origin', 'git@git.example.com:me/lab.git');
    return { ...project, ...project.cli(['init', 'infra', '--yes', '--no-install', ...args]) };
  };
  const read = (project, path) => JSON.parse(readFileSync(project.path(path), 'utf8'));

  test('has only patterns that RE2 takes', () => {
    for (const pattern of preset.customManagers.flatMap(({ matchStrings }) => matchStrings))
      expect(() => RE2JS.compile(pattern)).not.toThrow();
  });

  test("is offered, and written at the repository's top", () => {
    expect(initialized({}, []).stdout).toContain('argosmith init --renovate');
    expect(read(initialized({}, ['--renovate']), 'renovate.json').ignorePaths).toContain('infra/dist/**');
  });

  test('goes beside a configuration that is there', () => {
    const project = initialized({ '.github/renovate.json': '{}' }, ['--renovate']);
    expect(project.stderr).toContain('add "local>me/lab:renovate-argosmith"');
    expect([read(project, '.github/renovate.json'), read(project, 'renovate-argosmith.json').customManagers]).toEqual([
      {},
      preset.customManagers,
    ]);
  });
});
