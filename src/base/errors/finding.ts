import { relative, sep } from 'node:path';

/** A spot in a file of the user's. */
export interface Place {
  /** Absolute, or relative to the working directory. */
  readonly file: string;
  readonly line?: number;
}

/** One thing to tell the user. No part of it may hold a secret. */
export interface Finding {
  readonly severity: 'error' | 'warning' | 'note';
  /** The cause. */
  readonly message: string;
  /** What to do about it. */
  readonly fix?: string;
  readonly place?: Place;
  /** What it is about: a construct's path, or an object as `describe` names it. */
  readonly subject?: string;
  /** The Clusters that have it. */
  readonly clusters?: readonly string[];
  /** The check that raised it. */
  readonly rule?: string;
  /** It would go if the cluster had another API. */
  readonly waitsForApi?: boolean;
}

export type Problem = Omit<Finding, 'severity'>;

export function isError(finding: Finding): boolean {
  return finding.severity === 'error';
}

/** An error that is shown as its findings, without a stack trace. */
export abstract class ArgosmithError extends Error {
  abstract readonly exitCode: 1 | 2;
  readonly findings: readonly Finding[];

  /** A problem is an error unless it states another severity. */
  constructor(problems: Problem | readonly (Problem | Finding)[]) {
    const findings = [problems].flat().map((problem): Finding => ({ severity: 'error', ...problem }));
    super(findings.map(summarize).join('\n'));
    this.findings = findings;
  }
}

/** The user's input is wrong. */
export class InputError extends ArgosmithError {
  readonly exitCode = 1;
}

/** The work could not be done: a program, file, key or server is missing or failed. */
export class RunError extends ArgosmithError {
  readonly exitCode = 2;
}

/** Throws every finding at once if any of them is an error. */
export function throwOnErrors(findings: readonly Finding[]): void {
  if (findings.some(isError)) throw new InputError(findings);
}

/** Runs `work`, and gives its errors this subject and place where they have none. */
export function withContext<T>(subject: string, locate: () => Place | undefined, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof ArgosmithError)) throw error;
    const findings = error.findings.map((finding) => ({
      ...finding,
      subject: finding.subject ?? subject,
      place: finding.place ?? locate(),
    }));
    throw new (error.exitCode === 1 ? InputError : RunError)(findings);
  }
}

/** `main.ts:14`, with a file inside the working directory named from there. */
export function formatPlace({ file, line }: Place): string {
  const name = file.startsWith(process.cwd() + sep) ? relative('.', file) : file;
  return line === undefined ? name : `${name}:${line}`;
}

export function messageOf(error: unknown): string {
  return String((error as Error | undefined)?.message ?? error);
}

function summarize({ place, clusters, subject, message, fix }: Finding): string {
  return (
    [place && formatPlace(place), clusters?.join(', '), subject, message].filter(Boolean).join(': ') +
    (fix ? `; ${fix}` : '')
  );
}
