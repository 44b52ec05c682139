import { InputError, RunError, type Finding } from '../errors/finding';
import type { ReleaseRequest } from './request';
import type { Refusal } from './task';

export function isRefusal(result: unknown): result is Refusal {
  return typeof result === 'object' && result !== null && 'exitCode' in result;
}

/** Throws what the task could not do, each problem once, at the first release that it hit. */
export function throwRefusals(results: readonly unknown[], releases: readonly Pick<ReleaseRequest, 'subject' | 'locate'>[]): void {
  const findings = new Map<string, Finding>();
  for (const [index, result] of results.entries()) {
    for (const finding of isRefusal(result) ? result.findings : []) {
      if (!findings.has(finding.message)) findings.set(finding.message, { ...finding, subject: releases[index].subject, place: finding.place ?? releases[index].locate() });
    }
  }
  if (findings.size > 0) throw new (results.some((result) => isRefusal(result) && result.exitCode === 2) ? RunError : InputError)([...findings.values()]);
}
