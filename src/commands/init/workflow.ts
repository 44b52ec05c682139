// The pipeline that checks the output, posts the diff, and synthesizes on a bot's branch.

import { gitHubWorkflow } from './pipelines/github';
import { gitLabPipeline } from './pipelines/gitlab';
import { nameOf, type PipelineProject } from './pipelines/steps';

export type Forge = 'github' | 'gitlab';

export function forgeOf(repoUrl: string | undefined): Forge {
  return /^(?:\w+:\/\/)?[^/]*gitlab/.test(repoUrl ?? '') ? 'gitlab' : 'github';
}

/** `path` starts at the repository's root. */
export function workflowFor(forge: Forge, project: PipelineProject): { path: string; text: string } {
  return forge === 'gitlab'
    ? { path: '.gitlab-ci.yml', text: gitLabPipeline(project) }
    : { path: `.github/workflows/${nameOf(project)}.yml`, text: gitHubWorkflow(project) };
}
