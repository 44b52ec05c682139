// The CI job that fails when the committed output is not what main.ts gives. It needs no key.

import { shellWord } from '../../base/terminal';
import { toYaml } from '../../base/yaml/write';

const CHECK = 'npx --no-install argosmith check';

/** `folder` is the project's within the repository, and `path` starts at the repository's root. */
export function workflowFor(
  repoUrl: string | undefined,
  folder: string,
  restore: string,
): { path: string; text: string } {
  return /^(?:\w+:\/\/)?[^/]*gitlab/.test(repoUrl ?? '') ? gitLab(folder, restore) : gitHub(folder, restore);
}

/** Forgejo and Gitea run these too. */
function gitHub(folder: string, restore: string): { path: string; text: string } {
  const name = ['argosmith', ...(folder.match(/\w+/g) ?? [])].join('-');
  const inFolder =
    folder &&
    `    defaults:\n      run:\n        working-directory: ${JSON.stringify(folder.replaceAll('${{', "${{ '${{' }}"))}\n`;
  const text = `name: ${name}
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
${inFolder}    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: lts/*
      - uses: azure/setup-helm@v4
      - run: ${restore}
      - run: ${CHECK}
`;
  return { path: `.github/workflows/${name}.yml`, text };
}

function gitLab(folder: string, restore: string): { path: string; text: string } {
  const script = ['apk add --no-cache git helm', ...(folder ? [`cd ${shellWord(`./${folder}`)}`] : []), restore, CHECK];
  return { path: '.gitlab-ci.yml', text: toYaml({ argosmith: { image: 'node:lts-alpine', script } }) };
}
