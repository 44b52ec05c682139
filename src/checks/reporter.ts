import { formatPath, groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { remember } from '../base/remember';
import { describe, matches, type KubeObject, type Resource } from '../model/object';
import type { Waiver } from '../model/settings';
import type { Report } from './rule';

export const WAIVE_ANNOTATION = 'argosmith/waive';

export function rulesWaivedBy({ metadata }: KubeObject): string[] {
  return String(metadata.annotations?.[WAIVE_ANNOTATION] ?? '')
    .split(/[\s,]+/)
    .filter(Boolean);
}

/** Collects the findings of all rules, but for those that are waived. */
export class Reporter {
  readonly findings: Finding[] = [];
  /** How many were raised, the waived ones too. */
  raised = 0;
  private readonly waivers: Map<string, Waiver[]>;
  private readonly faultyPaths = new Map<Resource, Set<string>>();

  constructor(waivers: readonly Waiver[]) {
    this.waivers = groupBy(waivers, ({ rule, name }) => `${rule} ${name ?? ''}`);
  }

  /**
   * With `once`, a field that already has such a finding gets no second one, which would only follow from the first.
   */
  for(rule: string, once = false): Report {
    return (field, cause, fix, severity = 'error') => {
      const { resource, path } = field;
      this.raised++;
      if (this.isWaived(rule, resource.object)) return;
      const name = formatPath(path);
      if (once) {
        const paths = remember(this.faultyPaths, resource, () => new Set<string>());
        if (paths.has(name)) return;
        paths.add(name);
      }
      const message = withoutPasswords(name ? `${name} ${cause}` : cause);
      this.findings.push({
        severity,
        rule,
        subject: describe(resource.object),
        place: resource.locate(path),
        message,
        fix: withoutPasswords(fix),
      });
    };
  }

  isWaived(rule: string, object: KubeObject): boolean {
    const selects = (name: string): boolean =>
      this.waivers.get(`${rule} ${name}`)?.some((waiver) => matches(object, waiver)) ?? false;
    return selects(object.metadata.name) || selects('') || rulesWaivedBy(object).includes(rule);
  }
}

/** Messages quote URLs, and a URL may hold a password or a token. */
function withoutPasswords(text: string): string {
  return text.replace(/:\/\/(?!git@)(?:[^/\s@]+@|[^/\s@:]+:[^/\s@]*(?=\.\.\."))/g, '://***@');
}
