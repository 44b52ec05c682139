import type { RE2JS } from 're2js';
import { remember } from '../../base/remember';

/** Regular expressions as Go reads them. It matches in linear time, so CRDs hold some that would hang JavaScript's. */
export class GoPatterns {
  private readonly compiled = new Map<string, RE2JS | undefined>();

  /** Undefined for a pattern that does not compile. */
  matches(pattern: string, text: string): boolean | undefined {
    return remember(this.compiled, pattern, () => compile(pattern))?.test(text);
  }
}

function compile(pattern: string): RE2JS | undefined {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  try {
    return RE2JS.compile(pattern);
  } catch {
    return undefined;
  }
}
