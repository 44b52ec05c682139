import { relative, resolve, sep } from 'node:path';
import { InputError, RunError, type Finding } from '../../base/errors/finding';
import { formatFindings } from '../../base/errors/format';
import { shellWord } from '../../base/terminal';
import type { GitOpsAppProps } from '../../constructs/props/app';
import { ARGOCD_CHART_VERSION, ARGOCD_VERSION } from '../../model/versions';
import { BUILT_IN, INSTALL, NONE, gatherAnswers, isChartVersion, type Answers } from './questions';
import { addRenovate } from './renovate';
import { Scaffold } from './scaffold';
import { Code, call, comment } from './source';
import type { Forge } from './workflow';

export interface InitFlags extends Partial<Answers> {
  readonly yes?: boolean;
  readonly upgrade?: boolean;
  readonly ci?: Forge;
  readonly renovate?: boolean;
  readonly install: boolean;
}

const NGINX_IS_RETIRED: Finding = {
  severity: 'warning',
  message: 'ingress-nginx was retired in March 2026, and gets no more security fixes',
  fix: "move to controller: 'traefik' or 'gateway' when you can",
};

const DEPLOY_KEY = 'deploy-key';
const FOR_A_PRIVATE_REPOSITORY =
  "A private repository needs `repositories: [{ url, password: SecretValue.stored('git-token') }]`.";

export async function init(dir: string, { yes, upgrade, ci, renovate, install, ...flags }: InitFlags): Promise<void> {
  const scaffold = new Scaffold(dir, upgrade);
  let repo = scaffold.repository?.remote;
  if (scaffold.has('main.ts')) {
    checkOwnProgram(scaffold, Object.keys(flags));
    scaffold.create('main.ts', '');
  } else {
    const needsAnswers = !yes && !(flags.hostname && flags.repo && flags.ingress && flags.chart);
    if (needsAnswers && !process.stdin.isTTY)
      throw new RunError({
        message: 'there is no terminal to ask in',
        fix: 'add --yes to take the defaults for what no flag gives',
      });
    const answers = await gatherAnswers(
      flags,
      repo,
      needsAnswers ? { input: process.stdin, output: process.stderr } : undefined,
    );
    if (answers.ingress === 'nginx') scaffold.findings.push(NGINX_IS_RETIRED);
    repo = answers.repo === NONE ? undefined : answers.repo;
    scaffold.create(
      'main.ts',
      programOf(
        answers,
        { ...scaffold.appProps(repo, [scaffold.ownRecipient()]), kubernetesVersion: answers.kubernetesVersion },
        dir,
      ),
    );
  }
  scaffold.addSupportingFiles(repo, [], [], ci);
  if (renovate) addRenovate(scaffold, repo);

  process.stdout.write(`${[`project in ${relative('.', dir) || '.'}`, ...scaffold.summary].join('\n')}\n`);
  process.stderr.write(formatFindings(scaffold.findings, process.stderr));
  if (install) scaffold.install();
  process.stdout.write(
    `next:\n${nextSteps(scaffold, repo, install)
      .map((step) => `  ${step}\n`)
      .join('')}`,
  );
  if (repo && !renovate) console.log(`for updates as pull requests: ${scaffold.manager.run} argosmith init --renovate`);
}

/** A project that has its main.ts only gets the files that it lacks. */
function checkOwnProgram(scaffold: Scaffold, flags: readonly string[]): void {
  const place = { file: resolve(scaffold.dir, 'main.ts') };
  if (!/['"]argosmith['"]/.test(scaffold.read('main.ts'))) {
    throw new InputError({
      place,
      message: 'this program does not use argosmith, and nothing was written',
      fix: 'start the project in a folder of its own: argosmith init gitops',
    });
  }
  if (flags.length > 0)
    throw new InputError({
      place,
      message: `this file exists and is kept, so a new ${flags.join(', ')} would have no effect`,
      fix: 'edit it instead',
    });
}

function programOf(answers: Answers, appProps: GitOpsAppProps, dir: string): string {
  const { hostname, ingress, gatewayClass, chart, sealedSecrets = NONE } = answers;
  const fromProject = (path: string): string => relative(dir, resolve(path)).replaceAll(sep, '/');
  const source = isChartVersion(chart) ? { version: chart } : { path: fromProject(chart) };
  const sealing = sealedSecrets === INSTALL || { certificate: fromProject(sealedSecrets) };
  const argocd = {
    version: ARGOCD_VERSION,
    hostname,
    ingress: ingress === NONE ? undefined : { controller: ingress, className: gatewayClass },
    adminPassword: new Code('SecretValue.generated()'),
    sealedSecrets: sealedSecrets === NONE ? undefined : sealing,
    chart: chart === BUILT_IN ? undefined : source,
    repositories: isSsh(appProps.repo?.url)
      ? [{ url: appProps.repo?.url, sshPrivateKey: new Code(`SecretValue.stored('${DEPLOY_KEY}')`) }]
      : undefined,
  };
  return [
    "import { ArgoCd, GitOpsApp, SecretValue } from 'argosmith';",
    '',
    ...(appProps.repo ? [] : [comment("Add `repo: { url: '...' }` to have Argo CD follow this repository.")]),
    call('const app = new GitOpsApp', appProps),
    '',
    ...(argocd.chart
      ? []
      : [comment(`The built-in install. Add \`chart: { version: '${ARGOCD_CHART_VERSION}' }\` for the Helm chart.`)]),
    ...(appProps.repo && !argocd.repositories ? [comment(FOR_A_PRIVATE_REPOSITORY)] : []),
    call('new ArgoCd', new Code('app'), 'argocd', argocd),
    '',
    'app.synth();',
    '',
  ].join('\n');
}

function nextSteps(
  { dir, repository, outdir, manager }: Scaffold,
  repo: string | undefined,
  isInstalled: boolean,
): string[] {
  const folder = relative('.', dir);
  return [
    folder && `cd ${shellWord(folder)}`,
    !isInstalled && manager.install.filter((word) => !/^--(no-|loglevel)/.test(word)).join(' '),
    isSsh(repo) && `${manager.run} argosmith secret set ${DEPLOY_KEY} < PRIVATE_KEY_FILE`,
    `${manager.run} argosmith synth`,
    repo && !repository && `git init && git remote add origin ${shellWord(repo)}`,
    repo && 'git add -A && git commit && git push -u origin HEAD',
    `kubectl apply -f ${outdir}`,
  ].filter((step): step is string => Boolean(step));
}

function isSsh(url = ''): boolean {
  return /^ssh:|^[^/]*@/.test(url);
}
