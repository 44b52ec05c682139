import {
  BOTS,
  argosmith,
  cachesOf,
  commentStep,
  commitStep,
  diffStep,
  indented,
  nameOf,
  patchStep,
  synthStep,
  type CommentApi,
  type PipelineProject,
} from './steps';

const COMMENTS: CommentApi = {
  header: 'Authorization: Bearer $TOKEN',
  list: '$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/$NUMBER/comments',
  one: '$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues/comments/$id',
  updateMethod: 'PATCH',
  author: '.user.login',
};
const IS_OWN = 'github.event.pull_request.head.repo.full_name == github.repository';
const IS_BOTS = `(${BOTS.map((bot) => `startsWith(github.head_ref, '${bot}/')`).join(' || ')})`;
const [DIFF, PATCH] = ['"$RUNNER_TEMP/diff.md"', '"$RUNNER_TEMP/synth.patch"'];

export function gitHubWorkflow(project: PipelineProject): string {
  const name = nameOf(project);
  const inFolder =
    project.folder && `    defaults:\n      run:\n        working-directory: ${quoted(project.folder)}\n`;
  return `# Only \`check\` runs the project's code, and it can only read. No job needs an age key.
name: ${name}
on:
  push:
    branches-ignore: [${BOTS.map((bot) => `'${bot}/**'`).join(', ')}]
  pull_request:
permissions: {}
concurrency:
  group: ${name}-\${{ github.ref }}
  cancel-in-progress: true
jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
    env:
      BOT: \${{ ${IS_OWN} && ${IS_BOTS} }}
    outputs:
      diff: \${{ steps.diff.outputs.text }}
      patched: \${{ steps.patch.outputs.patched }}
${inFolder}    steps:
      - uses: actions/checkout@v6
        with:
          ref: \${{ env.BOT == 'true' && github.event.pull_request.head.sha || '' }}
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: lts/*
      - uses: azure/setup-helm@v4
      - uses: actions/cache@v5
        with:
          path: ${quoted(cachesOf(project).join('\n'))}
          key: ${name}-cache-\${{ github.sha }}
          restore-keys: ${name}-cache-
      - run: ${project.manager.restore}
      - if: env.BOT == 'true'
        run: ${synthStep(project)}
      - id: diff
        run: |
          base=HEAD
          if [ -n "$GITHUB_BASE_REF" ]; then base=$(git merge-base HEAD "origin/$GITHUB_BASE_REF"); fi
          ${indented(diffStep(project, DIFF), 10)}
          cat ${DIFF} >> "$GITHUB_STEP_SUMMARY"
          echo "text=$(base64 -w0 ${DIFF})" >> "$GITHUB_OUTPUT"
      - run: ${argosmith(project, 'check')}
      - id: patch
        if: env.BOT == 'true'
        run: |
          ${indented(patchStep(project, PATCH), 10)}
          if [ -s ${PATCH} ]; then echo patched=true >> "$GITHUB_OUTPUT"; fi
      - if: steps.patch.outputs.patched == 'true'
        uses: actions/upload-artifact@v6
        with:
          name: synth
          path: \${{ runner.temp }}/synth.patch
          retention-days: 1
          overwrite: true

  # A fork's diff is in the summary of the run.
  comment:
    needs: check
    if: \${{ !cancelled() && ${IS_OWN} && needs.check.outputs.diff != '' }}
    runs-on: ubuntu-latest
    permissions:
      pull-requests: write
    steps:
      - env:
          TOKEN: \${{ github.token }}
          AUTHOR: github-actions[bot]
          NUMBER: \${{ github.event.pull_request.number }}
          DIFF: \${{ needs.check.outputs.diff }}
        run: |
          echo "$DIFF" | base64 -d > diff.md
          ${indented(commentStep(project, 'diff.md', COMMENTS), 10)}

  push:
    needs: check
    if: \${{ ${IS_OWN} && ${IS_BOTS} && needs.check.outputs.patched == 'true' }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
      statuses: write
${inFolder}    steps:
      - uses: actions/checkout@v6
        with:
          ref: \${{ github.event.pull_request.head.sha }}
      - uses: actions/download-artifact@v7
        with:
          name: synth
          path: \${{ runner.temp }}
      - env:
          TOKEN: \${{ github.token }}
        run: |
          ${indented(commitStep(project, PATCH), 10)}
          git push origin "HEAD:refs/heads/$GITHUB_HEAD_REF"
          # A push with this token starts no workflow, so the new commit gets the result of \`check\` from here.
          curl --fail --silent --show-error -H "${COMMENTS.header}" -H 'Content-Type: application/json' \\
            --data '{ "state": "success", "context": "check" }' \\
            "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/statuses/$(git rev-parse HEAD)" > /dev/null
`;
}

/** Text that is neither YAML nor an expression. */
function quoted(text: string): string {
  return JSON.stringify(text.replaceAll('${{', "${{ '${{' }}"));
}
