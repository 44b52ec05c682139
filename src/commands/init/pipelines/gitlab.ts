import { shellWord } from '../../../base/terminal';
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

const NOTES = '$CI_API_V4_URL/projects/$CI_MERGE_REQUEST_PROJECT_ID/merge_requests/$CI_MERGE_REQUEST_IID/notes';
const COMMENTS: CommentApi = {
  header: 'PRIVATE-TOKEN: $ARGOSMITH_TOKEN',
  list: '$notes',
  one: '$notes/$id',
  updateMethod: 'PUT',
  author: '.author.username',
};
const IS_OWN = '$CI_MERGE_REQUEST_IID && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID';
const IS_BOTS = `$CI_MERGE_REQUEST_SOURCE_BRANCH_NAME =~ /^(${BOTS.join('|')})\\//`;
/** A merged results pipeline starts on a merge commit. */
const CHECK_OUT_BRANCH = 'git checkout --quiet "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-HEAD}"';

export function gitLabPipeline(project: PipelineProject): string {
  const name = nameOf(project);
  const [diff, patch] = ['md', 'patch'].map((extension) => `"$CI_PROJECT_DIR/${name}.${extension}"`);
  const enter = project.folder && `    - ${JSON.stringify(`cd ${shellWord(`./${project.folder}`)}`)}\n`;
  return `# Only the first job runs the project's code, and it has no token. No job needs an age key.
${name}:
  image: node:lts-alpine
  rules:
    - if: ${IS_OWN} && ${IS_BOTS}
      variables:
        BOT: 'true'
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: '0'
  cache:
    key: ${name}
    paths: ${JSON.stringify(cachesOf(project))}
  script:
    - apk add --no-cache git helm kustomize
${enter}    - |
      base=\${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-\${CI_MERGE_REQUEST_DIFF_BASE_SHA:-HEAD}}
      if [ "$BOT" = true ]; then
        base=$CI_MERGE_REQUEST_DIFF_BASE_SHA
        ${CHECK_OUT_BRANCH}
      fi
    - ${project.manager.restore}
    - if [ "$BOT" = true ]; then ${synthStep(project)}; fi
    - |
      ${indented(diffStep(project, diff), 6)}
    - ${argosmith(project, 'check')}
    - |
      if [ "$BOT" = true ]; then
        ${indented(patchStep(project, patch), 8)}
      fi
  artifacts:
    when: always
    expire_in: 1 week
    paths: [${name}.md, ${name}.patch]

# It needs the variable ARGOSMITH_TOKEN: a project access token with the role Developer and the scope api.
# Mask the variable, and limit it to the environment argosmith, so that the job above does not get it.
${name}-publish:
  image: alpine
  needs: [${name}]
  environment:
    name: argosmith
    action: prepare
  rules:
    - if: ${IS_OWN} && ${IS_BOTS}
      when: always
      variables:
        BOT: 'true'
    - if: ${IS_OWN}
      when: always
  script:
    - if [ -z "$ARGOSMITH_TOKEN" ]; then echo 'ARGOSMITH_TOKEN is not set, so nothing is posted or pushed'; exit 0; fi
    - apk add --no-cache git curl jq
    - |
      notes="${NOTES}"
      AUTHOR=$(curl --fail --silent --show-error -H "${COMMENTS.header}" "$CI_API_V4_URL/user" | jq -r .username)
      export AUTHOR
      ${indented(commentStep(project, diff, COMMENTS), 6)}
${enter}    - |
      if [ "$BOT" = true ] && [ -s ${patch} ]; then
        ${CHECK_OUT_BRANCH}
        ${indented(commitStep(project, patch), 8)}
        remote="\${CI_PROJECT_URL%%://*}://oauth2:$ARGOSMITH_TOKEN@\${CI_PROJECT_URL#*://}.git"
        git push "$remote" "HEAD:refs/heads/$CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"
      fi
`;
}
