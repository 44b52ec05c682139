// What each version of Argo CD reads from its ConfigMaps. Versions are numbers, such as 305 for 3.5.

export type Program = 'server' | 'repoServer' | 'controller' | 'applicationSet';

/** What scripts/argocd-settings.mts writes. */
interface Catalog {
  readonly oldest: number;
  readonly newest: number;
  /** The fields that the newest version added to the CRDs, as `parent.name`. */
  readonly newFields: readonly string[];
  /** The keys of argocd-cm, but for families such as `accounts.NAME`. */
  readonly settings: Readonly<Record<string, readonly [first: number, last: number]>>;
  /** How the parameters that are not text are parsed. The check `argocd-settings` reads this. */
  readonly paramTypes: Readonly<Record<string, 'boolean' | 'duration' | 'integer' | 'number'>>;
  /** The keys of argocd-cmd-params-cm. A program reads one only through a variable, whose name follows no rule. */
  readonly params: Record<Program, Readonly<Record<string, readonly [first: number, last: number, variable: string]>>>;
}

export const CATALOG = require('#data/argocd-settings.json') as Catalog;

/** The parameters that are read from a mounted file instead. */
export const PROFILER_PARAMS: Readonly<Record<Program, string>> = {
  server: 'server.profile.enabled',
  repoServer: 'reposerver.profile.enabled',
  controller: 'controller.profile.enabled',
  applicationSet: 'applicationsetcontroller.profile.enabled',
};

export function paramVariables(program: Program, minor: number): [key: string, variable: string][] {
  return Object.entries(CATALOG.params[program])
    .filter(([, [first, last]]) => first <= minor && minor <= last)
    .map(([key, [, , variable]]) => [key, variable]);
}

/** Every parameter that one of the four programs reads. */
export function paramKeys(minor: number): ReadonlySet<string> {
  const programs = Object.keys(PROFILER_PARAMS) as Program[];
  const inVariables = programs.flatMap((program) => paramVariables(program, minor)).map(([key]) => key);
  return new Set([...inVariables, ...Object.values(PROFILER_PARAMS)]);
}
