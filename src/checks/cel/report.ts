import type { Field } from '../field';
import type { Report } from '../rule';
import type { Verdict } from './judge';

export const CEL_RULE = 'cel';

export function reportVerdict(root: Field, verdict: Verdict, report: Report): void {
  const { rule, explanation, error, skipped } = verdict;
  const field = verdict.path.reduce((parent: Field, key) => parent.entry(key), root);
  if (skipped) {
    const cause = `is not checked against a rule of its CRD, which cannot be run here (${skipped})`;
    return report(field, cause, `the API server will check that ${rule}`, 'note');
  }
  const cause = `breaks a rule of its CRD${explanation ? `: ${explanation}` : ''}${error ? ` (${error})` : ''}`;
  report(field, cause, `make this hold, with the CRD's defaults filled in: ${rule}`);
}
