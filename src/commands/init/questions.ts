import { existsSync } from 'node:fs';
import { createInterface } from 'node:readline';
import * as v from 'valibot';
import { isAddress } from '../../base/address';
import { ArgosmithError, InputError, RunError } from '../../base/errors/finding';
import { clusterProps } from '../../constructs/props/app';
import { hostname, objectName, repositoryUrl } from '../../constructs/props/common';
import { remoteChart } from '../../constructs/props/helm';
import { parseProps } from '../../constructs/props/parse';
import { ARGOCD_CHART_VERSION, ARGOCD_OLDEST_CURRENT_CHART, KUBERNETES_VERSION } from '../../model/versions';

export const NONE = 'none';
export const BUILT_IN = 'built-in';
export const INSTALL = 'install';
const CONTROLLERS = ['traefik', 'gateway', 'cilium', 'nginx', NONE];

export interface Answers {
  readonly hostname: string;
  readonly repo: string;
  readonly ingress: string;
  readonly gatewayClass?: string;
  readonly chart: string;
  readonly kubernetesVersion: string;
  readonly sealedSecrets?: string;
}

interface Question {
  readonly name: keyof Answers;
  readonly prompt: string;
  readonly fallback?: string;
  readonly schema: v.GenericSchema<string>;
  /** It is asked only after such answers. `fix` is for a flag that was given all the same. */
  readonly only?: { readonly after: (answers: Partial<Answers>) => boolean; readonly fix: string };
}

export interface Terminal {
  readonly input: NodeJS.ReadableStream;
  readonly output: NodeJS.WritableStream;
}

export function isChartVersion(chart: string): boolean {
  const { coerce, gte } = require('semver') as typeof import('semver');
  const lowest = /^[\^~]?v?\d+(?:\.|$)/.test(chart) && v.is(remoteChart.entries.version, chart) ? coerce(chart) : null;
  return lowest !== null && gte(lowest, ARGOCD_OLDEST_CURRENT_CHART);
}

function questions(remote: string | undefined): Question[] {
  const chartFix = `use ${BUILT_IN}, a version of the chart from ${ARGOCD_OLDEST_CURRENT_CHART} on such as ${ARGOCD_CHART_VERSION} (not Argo CD's own version), or the path of a local chart`;
  return [
    // Names under localhost resolve to this machine, which suits a first trial on kind or k3d.
    {
      name: 'hostname',
      prompt: 'Host name of Argo CD',
      fallback: 'argocd.localhost',
      schema: v.pipe(
        hostname,
        v.check((name) => !isAddress(name), 'use a name, since an ingress cannot route by address'),
      ),
    },
    {
      name: 'repo',
      prompt: `Git URL that Argo CD follows, or ${NONE}`,
      fallback: remote ?? NONE,
      schema: v.lazy((url) => (url === NONE ? v.string() : repositoryUrl)),
    },
    {
      name: 'ingress',
      prompt: `Ingress controller (${CONTROLLERS.join(', ')}; nginx is retired)`,
      fallback: 'traefik',
      schema: v.picklist(CONTROLLERS, `use one of ${CONTROLLERS.join(', ')}`),
    },
    {
      name: 'gatewayClass',
      prompt: 'GatewayClass',
      schema: objectName,
      only: { after: ({ ingress }) => ingress === 'gateway', fix: 'remove it, or add --ingress gateway' },
    },
    {
      name: 'chart',
      prompt: `Version of the argo-cd Helm chart, such as ${ARGOCD_CHART_VERSION}, or ${BUILT_IN}`,
      fallback: BUILT_IN,
      schema: v.pipe(
        v.string(),
        v.check((chart) => chart === BUILT_IN || isChartVersion(chart) || existsSync(chart), chartFix),
      ),
    },
    {
      name: 'kubernetesVersion',
      prompt: 'Kubernetes version of the cluster',
      fallback: KUBERNETES_VERSION,
      schema: clusterProps.entries.kubernetesVersion.wrapped,
    },
    {
      name: 'sealedSecrets',
      prompt: `Does the cluster run Sealed Secrets? Give its certificate's file, or ${INSTALL} a controller, or use ${NONE}`,
      fallback: INSTALL,
      schema: v.pipe(
        v.string(),
        v.check(
          (answer) => answer === INSTALL || answer === NONE || existsSync(answer),
          `use ${INSTALL}, ${NONE}, or a file from: kubeseal --fetch-cert > sealing.pem`,
        ),
      ),
      only: { after: ({ repo }) => repo !== NONE, fix: 'remove it, or give --repo' },
    },
  ];
}

/** Takes each answer from its flag, or else from the terminal, or else, with no terminal, from its default. */
export async function gatherAnswers(
  flags: Partial<Answers>,
  remote: string | undefined,
  terminal?: Terminal,
): Promise<Answers> {
  const all = questions(remote);
  for (const question of all)
    if (flags[question.name] !== undefined) check(question, flags[question.name], flagOf(question));
  const answers = { ...flags };
  const dialogue = terminal && new Dialogue(terminal);
  try {
    for (const question of all) {
      if (question.only && !question.only.after(answers)) {
        if (flags[question.name])
          throw new InputError({ message: `${flagOf(question)} has no effect`, fix: question.only.fix });
        continue;
      }
      answers[question.name] ??= (await dialogue?.ask(question)) ?? question.fallback;
      if (!answers[question.name])
        throw new InputError({ message: `${flagOf(question)} has no default`, fix: 'give it' });
    }
  } finally {
    dialogue?.close();
  }
  return answers as Answers;
}

function flagOf({ name }: Question): string {
  return `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

function check({ schema }: Question, answer: string | undefined, name: string): void {
  parseProps(v.object({ [name]: schema }), { [name]: answer }, 'init');
}

class Dialogue {
  private readonly reader;
  private readonly lines;
  private hasEnded = false;

  constructor(private readonly terminal: Terminal) {
    this.reader = createInterface(terminal).once('close', () => (this.hasEnded = true));
    this.lines = this.reader[Symbol.asyncIterator]();
  }

  /** Asks until the answer is valid. */
  async ask(question: Question): Promise<string> {
    const { prompt, fallback = '' } = question;
    for (;;) {
      this.reader.setPrompt(`${prompt}${fallback && ` [${fallback}]`}: `);
      // Answers may be left after the input has ended, and a closed reader refuses to prompt.
      if (this.hasEnded) this.terminal.output.write(this.reader.getPrompt());
      else this.reader.prompt();
      const { done, value } = await this.lines.next();
      if (done)
        throw new RunError({
          message: 'init was cancelled, and nothing was written',
          fix: 'add --yes to take the defaults',
        });
      const answer = value.trim() || fallback;
      try {
        check(question, answer, question.name);
        return answer;
      } catch (error) {
        if (!(error instanceof ArgosmithError)) throw error;
        this.terminal.output.write(`  ${error.findings[0].fix}\n`);
      }
    }
  }

  close(): void {
    this.reader.close();
  }
}
