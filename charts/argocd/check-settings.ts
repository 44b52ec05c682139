// Keys under `configs` that end up in one of Argo CD's ConfigMaps, and that no program reads there.

import {
  childrenOf,
  closest,
  formatPath,
  getPath,
  isRecord,
  minorName,
  type Data,
  type FieldPath,
  type Finding,
} from 'argosmith/kit';
import { CATALOG, paramKeys, type Program } from './catalog';

/** The Argo CD that is to read the settings. */
export interface Reader {
  /** NaN if its image's tag names no version. */
  readonly minor: number;
  /** The keys of argocd-cmd-params-cm that reach one of its containers. */
  readonly params: ReadonlySet<string>;
  /** The first parts of the keys for programs that are turned off. As for any feature that is off, those keys pass. */
  readonly idlePrograms: readonly string[];
}

/** What is wrong with one value. The message follows the value's name. */
export interface Objection extends Pick<Finding, 'message' | 'fix'> {
  readonly path: FieldPath;
  /** @default 'error' */
  readonly severity?: Finding['severity'];
}

type Section = 'cm' | 'params' | 'rbac';
type Verdict = Omit<Objection, 'path'> | undefined;

const CONFIG_MAPS: Readonly<Record<Section, string>> = {
  cm: 'argocd-cm',
  params: 'argocd-cmd-params-cm',
  rbac: 'argocd-rbac-cm',
};
const SECTIONS = Object.keys(CONFIG_MAPS) as Section[];

const CUSTOMIZATIONS = 'health|useOpenLibs|actions|ignoreDifferences|ignoreResourceUpdates|knownTypeFields';
/** Keys with a part of the user's choosing. */
const FAMILIES: Readonly<Record<Section, readonly RegExp[]>> = {
  cm: [
    /^accounts\.[^.]+(\.enabled)?$/,
    new RegExp(`^resource\\.customizations\\.(${CUSTOMIZATIONS})\\.[^_]*_?[^_]+$`),
    /^kustomize\.(version|path|buildOptions)\../,
    /^extension\.config(\.|$)/,
    /^help\.download\.(darwin|linux|windows)-\w+$/,
  ],
  params: [],
  rbac: [/^policy\..+\.csv$/],
};
const RBAC_KEYS = ['policy.csv', 'policy.default', 'policy.matchMode', 'scopes'];

export function unreadSettings(values: Data, reader: Reader): Objection[] {
  const keys = {
    cm: Object.keys(CATALOG.settings),
    params: [...reader.params, ...paramKeys(CATALOG.newest)],
    rbac: RBAC_KEYS,
  };
  const homeOf = (key: string): Section | undefined =>
    SECTIONS.find((section) => keys[section].includes(key) || FAMILIES[section].some((family) => family.test(key)));

  function verdictOn(section: Section, key: string, value: unknown): Verdict {
    const home = homeOf(key);
    if (home && home !== section) {
      const message = `has no effect: Argo CD reads it from ${CONFIG_MAPS[home]}, not ${CONFIG_MAPS[section]}`;
      return { message, fix: `use ${formatPath(['configs', home, key])}` };
    }
    if (isRecord(value) || Array.isArray(value)) {
      const message = `is ${isRecord(value) ? 'a map' : 'a list'}, but a ConfigMap holds only text`;
      if (section === 'params' && Array.isArray(value)) return { message, fix: 'give one text, with commas in it' };
      if (home || Array.isArray(value)) return { message, fix: 'give the YAML as one text' };
      const dotted = dottedKey(key, value);
      return { message, fix: `use one key with dots: ${formatPath(['configs', homeOf(dotted) ?? section, dotted])}` };
    }
    if (section === 'params') return unreadParam(key, reader);
    return home ? otherVersions(CATALOG.settings[key], reader.minor) : unknownSetting(key, keys[section], reader.minor);
  }

  return SECTIONS.flatMap((section) =>
    childrenOf(getPath(values, ['configs', section]), ['configs', section]).flatMap(([value, path]) => {
      const key = String(path.at(-1));
      // In the chart these two are about the ConfigMap itself.
      const verdict =
        key === 'create' || key === 'annotations' || value === null ? undefined : verdictOn(section, key, value);
      return verdict ? { path, ...verdict } : [];
    }),
  );
}

function dottedKey(key: string, value: unknown): string {
  const [first] = isRecord(value) ? Object.entries(value) : [];
  return first ? dottedKey(`${key}.${first[0]}`, first[1]) : key;
}

function unknownSetting(key: string, known: readonly string[], minor: number): Verdict {
  const likely = closest(key, known);
  const fix = key.startsWith('resource.customizations.')
    ? `write resource.customizations.TYPE.GROUP_KIND, where TYPE is one of ${CUSTOMIZATIONS.replaceAll('|', ', ')}`
    : likely
      ? `did you mean ${likely}?`
      : 'remove it, or name it in allowUnusedValues if something else reads it';
  if (minor >= CATALOG.oldest && minor <= CATALOG.newest)
    return { message: `has no effect: Argo CD ${minorName(minor)} has no such setting`, fix };
  const versions = `${minorName(CATALOG.oldest)} to ${minorName(CATALOG.newest)}`;
  return { message: `is no setting of Argo CD ${versions}`, fix, severity: 'warning' };
}

/** For a key that some versions have. */
function otherVersions(span: readonly [number, number, ...unknown[]] | undefined, minor: number): Verdict {
  if (!span) return undefined;
  const [first, last] = span;
  if (minor < first && first > CATALOG.oldest)
    return { message: `has no effect before Argo CD ${minorName(first)}`, fix: 'remove it, or raise `version`' };
  if (minor > last && last < CATALOG.newest) {
    const fix = "remove it; Argo CD's upgrade notes say what took its place";
    return { message: `has no effect after Argo CD ${minorName(last)}`, fix };
  }
  return undefined;
}

function unreadParam(key: string, { params, idlePrograms, minor }: Reader): Verdict {
  if (params.has(key) || idlePrograms.includes(key.split('.')[0])) return undefined;
  const message = 'has no effect: no container reads this key';
  const program = (Object.keys(CATALOG.params) as Program[]).find((name) => Object.hasOwn(CATALOG.params[name], key));
  if (!program) {
    const likely = closest(key, params);
    return { message, fix: likely ? `did you mean ${likely}?` : 'remove it' };
  }
  const entry = CATALOG.params[program][key];
  const list = program === 'applicationSet' ? 'extraEnv' : 'env';
  const fix = `this chart does not pass it on: set the variable ${entry[2]} in ${program}.${list} instead`;
  return otherVersions(entry, minor) ?? { message, fix };
}
