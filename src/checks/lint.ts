import { dirname } from 'node:path';
import { groupBy } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { ignoredByGit } from '../base/git-ignore';
import { readCrds } from '../model/manifests';
import { isCrd, type ObjectSelector } from '../model/object';
import { LOCAL_SUFFIX } from '../model/paths';
import { KUBERNETES_VERSION } from '../model/versions';
import { credentialsIn } from './leaks/known-secret';
import { leakScanner } from './leaks/scan';
import { STDIN, type InputFile, type LintInput } from './lint-input';
import { Reporter } from './reporter';
import { LEAK_RULES } from './rules';
import { checkObjects } from './run';

export interface LintOptions {
  readonly kubernetesVersion?: string;
  readonly namespace?: string;
  readonly crds?: readonly string[];
  readonly existing?: readonly ObjectSelector[];
}

/** Every check that needs no app. */
export function lintFiles(
  { files, builds, findings }: LintInput,
  { kubernetesVersion = KUBERNETES_VERSION, namespace = 'default', crds = [], existing = [] }: LintOptions,
): Finding[] {
  // Overlays are variants of the same objects, so each is checked alone. It may refer to what any other holds.
  const groups = [files.flatMap((file) => file.resources), ...builds];
  const givenCrds = readCrds(crds, '.');
  const ofObjects = groups.flatMap((resources) => {
    const others = groups.filter((group) => group !== resources).flat();
    const elsewhere = others.map(({ object: { kind, metadata } }) => ({
      kind,
      name: metadata.name,
      namespace: metadata.namespace,
    }));
    const knownCrds = [...givenCrds, ...others.filter(({ object }) => isCrd(object))];
    return checkObjects({ resources, knownCrds, kubernetesVersion, namespace, existing: [...existing, ...elsewhere] });
  });
  const all = [...findings, ...ofObjects, ...leaksIn(files)];
  const identityOf = ({ place, subject, message }: Finding): string =>
    JSON.stringify([place, place?.line ?? subject, message]);
  return builds.length + findings.length > 0 ? [...groupBy(all, identityOf).values()].map(([first]) => first) : all;
}

/** Standard input is no file, so its Secrets may hold anything, as may a file that git ignores. */
function leaksIn(files: readonly InputFile[]): Finding[] {
  const reporter = new Reporter([]);
  const isLocal = ({ file }: InputFile): boolean => file.endsWith(LOCAL_SUFFIX);
  const texts = files
    .filter((file) => !isLocal(file))
    .map((file) => ({ ...file, mayHoldSecrets: file.file === STDIN }));
  leakScanner(LEAK_RULES, credentialsIn(files.filter(isLocal).flatMap(({ resources }) => resources)))(texts, reporter);
  const suspects = new Set(reporter.findings.flatMap(({ place }) => (place && place.file !== STDIN ? place.file : [])));
  const ignored = new Set(
    [...groupBy(suspects, dirname)].flatMap(([folder, names]) => ignoredByGit(folder, names) ?? []),
  );
  return reporter.findings.filter(({ place }) => !ignored.has(place?.file ?? ''));
}
