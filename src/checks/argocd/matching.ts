// How Argo CD v3.4 compares URLs, and how a project's patterns match.

import { remember } from '../../base/remember';

export interface Destination {
  readonly server: string;
  readonly name: string;
  readonly namespace: string;
}

const GROUPING = new Map([
  ['{', '(?:'],
  [',', '|'],
  ['}', ')'],
]);
const globs = new Map<string, RegExp | undefined>();

/** A trailing slash stays, and so makes another repository. A URL that Go cannot parse becomes empty. */
export function normalizeGitUrl(url: string): string {
  const lower = url.trim().toLowerCase();
  const isScp = /^[^/:]*@[^@]+$/.test(lower);
  const full = (isScp ? `ssh://${lower.replace(':', '/')}` : lower).replace(/\.git$/, '');
  if (/^[a-z][-+.a-z\d]*:\/\/(?:[^/?#]*@)?(?!\[)[^/?#@]*:\d*[^\d/?#@:][^/?#@:]*(?:[/?#]|$)/.test(full)) return '';
  // Go's URL writer escapes these, which leaves a pattern with braces unable to match.
  return full.replace(/^ssh:\/\//, '').replace(/[{}\\ ]/g, encodeURIComponent);
}

/** Whether text matches a glob. With `separator`, only `**` crosses it. A malformed glob matches nothing. */
export function matchesGlob(glob: string, text: string, separator = ''): boolean {
  if (!/[*?[{\\]/.test(glob)) return glob === text;
  return remember(globs, `${separator} ${glob}`, () => compileGlob(glob, separator))?.test(text) ?? false;
}

function compileGlob(glob: string, separator: string): RegExp | undefined {
  const escape = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  let depth = 0;
  const source = glob.replace(/\*{2,}|\\.|\[[^\]]+\]|./gs, (token) => {
    if (token.startsWith('**')) return '.*';
    if (token === '*' || token === '?') return `[^${separator}]${token === '*' ? '*' : ''}`;
    if (token.length > 2) return `[${escape(token.slice(1, -1)).replace(/^!/, '^')}]`;
    const grouping = (token === '{' || depth > 0) && GROUPING.get(token);
    if (!grouping) return token === '[' ? '(?!)' : escape(token.at(-1) as string);
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    return grouping;
  });
  try {
    return new RegExp(`^${source}$`, 's');
  } catch {
    return undefined;
  }
}

function isDeny(pattern: string): boolean {
  return pattern.startsWith('!');
}

function matchesPattern(pattern: string, text: string, separator?: string): boolean {
  return isDeny(pattern)
    ? !matchesGlob(pattern.slice(1), text, separator)
    : pattern === '*' || matchesGlob(pattern, text, separator);
}

/** A pattern with `!` both refuses what it names and allows everything else. */
export function sourceMatcher(sourceRepos: readonly string[]): (url: string) => boolean {
  const patterns = sourceRepos.map((pattern) =>
    isDeny(pattern) ? `!${normalizeGitUrl(pattern.slice(1))}` : normalizeGitUrl(pattern),
  );
  const [exact, denials, wildcards] = [
    new Set(patterns),
    patterns.filter(isDeny),
    patterns.filter((pattern) => /[*?[]/.test(pattern)),
  ];
  return (url) => {
    const matches = (pattern: string): boolean => matchesPattern(pattern, normalizeGitUrl(url), '/');
    return denials.length > 0 ? denials.every(matches) : exact.has(normalizeGitUrl(url)) || wildcards.some(matches);
  };
}

export function isDestinationPermitted(allowed: readonly Destination[], target: Destination): boolean {
  let isPermitted = false;
  for (const { server, name, namespace } of allowed) {
    const byName = target.name !== '' && matchesPattern(name, target.name);
    const byServer = target.server !== '' && matchesPattern(server, target.server);
    const byNamespace = matchesPattern(namespace, target.namespace);
    if ((byName || byServer) && byNamespace) isPermitted = true;
    else if (
      (!byName && isDeny(name)) ||
      (!byServer && isDeny(server) && byNamespace) ||
      (!byNamespace && isDeny(namespace) && byServer)
    )
      return false;
  }
  return isPermitted;
}
