// The stage that gives each Secret its values, its record and its final form.

import { join } from 'node:path';
import { groupBy } from '../base/data';
import { throwOnErrors, type Finding } from '../base/errors/finding';
import { holdsSecrets, type ClusterRendering, type PlannedFile } from '../model/files';
import { describe } from '../model/object';
import type { Program } from '../model/program';
import type { Secret, SecretUnavailable } from '../model/secret';
import { Delivery } from '../secrets/deliver';
import { Maker, type RenderOptions } from '../secrets/maker';
import { RECORDS, formatRecord, parseRecord, readRecords, recordPathOf } from '../secrets/record';
import { likelyRenames } from '../secrets/renames';
import { STATE_FOLDER, type FileChanges } from '../secrets/state/folder';
import { clusterOf } from '../secrets/state/history';
import { SecretState } from '../secrets/state/state';
import { Uses } from '../secrets/uses';
import { Vault } from '../secrets/vault';
import { withDeliveries } from './deliveries';
import type { Checked, SecretsRendering } from './rendering';
import { withText } from './text';

const MAX_LISTED = 10;

export interface Revealed {
  readonly clusters: readonly ClusterRendering[];
  readonly secrets: SecretsRendering;
  readonly findings: readonly Finding[];
  /** Passwords and tokens that no committed file may hold. */
  readonly known: readonly string[];
}

export function stateOf({ workspace, ageRecipients, clusterRecipients }: Omit<Program, 'clusters'>): SecretState {
  return new SecretState(workspace, ageRecipients, clusterRecipients);
}

export function usesOf(state: SecretState, checked: Checked): Uses[] {
  return checked.clusters.map(({ model, files }) => {
    const secrets = files.filter(holdsSecrets).map(({ resources }) => resources[0].object);
    return new Uses(state, model.settings.name, secrets);
  });
}

export function revealSecrets(program: Program, checked: Checked, options: RenderOptions): Revealed {
  const { workspace, isWhole } = program;
  const state = stateOf(program);
  const uses = usesOf(state, checked);
  const isInScope = (cluster: string | undefined): boolean => isWhole || cluster === uses[0].cluster;
  const isGone = (cluster: string | undefined): boolean =>
    cluster === undefined ? !program.hasLooseCharts : !state.clusters.has(cluster);
  const misaddressed = (): string[] => state.misaddressed().filter((name) => isInScope(clusterOf(name)));
  if (options.secrets === 'make') {
    throwOnErrors(likelyRenames(state, uses, (cluster) => isInScope(cluster) || isGone(cluster)));
    for (const name of misaddressed()) state.readdress(name);
  }

  const [maker, supplied] = [new Maker(state, options), new Map<Secret, string | SecretUnavailable>()];
  const earlier = readRecords(workspace);
  const parts = checked.clusters.map(({ model, files }, index) => {
    const { name } = model.settings;
    const vault = new Vault(state, maker, uses[index], workspace.rootDir, supplied);
    const deliver = (file: PlannedFile): Delivery => {
      const path = recordPathOf(name, file.resources[0].object);
      const text = earlier.get(path);
      const record = text === undefined ? undefined : parseRecord(text, join(workspace.rootDir, path));
      return new Delivery(file, record, { vault, workspace, argocd: model.argocd });
    };
    // A test sees each Secret as main.ts has it, whatever the state holds.
    const deliveries = program.isTrial && options.secrets === 'skip' ? [] : files.filter(holdsSecrets).map(deliver);
    const prefix = name === undefined ? '' : `${name}/`;
    const cluster = { ...model, prefix, files: withText(withDeliveries(model, files, deliveries), prefix, workspace) };
    return { cluster, vault, deliveries };
  });

  const deliveries = parts.flatMap((part) => part.deliveries);
  const records = new Map(
    deliveries.map(({ record, object }) => [recordPathOf(record.head.cluster, object), formatRecord(record)]),
  );
  const gone = [...earlier.keys()].filter(
    (path) => !records.has(path) && (isWhole || path.startsWith(`${RECORDS}/${parts[0].cluster.prefix}`)),
  );
  const changes: FileChanges = new Map(
    [...gone, ...[...records.keys()].filter((path) => records.get(path) !== earlier.get(path))].map((path) => [
      join(workspace.rootDir, path),
      records.get(path),
    ]),
  );
  const keys = deliveries.flatMap(({ record }) => record.keys.flatMap(({ mac }) => mac?.[0] ?? []));
  const stale = misaddressed();
  const findings = [
    ...parts.flatMap(({ vault }) => vault.findings),
    ...deliveries.flatMap((delivery) => delivery.findings()),
    ...(options.secrets === 'skip' ? [] : parts.flatMap((part) => leftOut(part.deliveries, part.cluster.prefix))),
    ...(options.secrets === 'make' ? [...wrongRecipients(stale, 'warning'), ...whereTheKeyIs(state, maker)] : []),
    ...unrotated(maker, deliveries),
  ];
  return {
    clusters: parts.map(({ cluster }) => cluster),
    known: parts.flatMap(({ vault }) => [...vault.known]),
    findings,
    secrets: {
      records,
      unsaved: [...state.unsaved, ...changes.keys()],
      faults: () => [...wrongRecipients(stale, 'error'), ...deliveries.flatMap((delivery) => delivery.faults())],
      save: (rest) => state.save(changes, keys, rest),
    },
  };
}

function listOf(names: readonly string[]): string {
  return (
    names.slice(0, MAX_LISTED).join(', ') + (names.length > MAX_LISTED ? ` and ${names.length - MAX_LISTED} more` : '')
  );
}

function leftOut(deliveries: readonly Delivery[], prefix: string): Finding[] {
  const groups = groupBy(
    deliveries.filter(({ lacking }) => lacking),
    ({ lacking }) => lacking?.reason,
  );
  return [...groups].map(([reason, group]) => ({
    severity: 'warning',
    message: `${reason}, so this run left out ${listOf(group.map(({ file }) => prefix + file.path))}`,
    fix: group[0].lacking?.fix,
  }));
}

function wrongRecipients(names: readonly string[], severity: Finding['severity']): Finding[] {
  const message = `the state of ${listOf(names)} is still encrypted for other keys than ageRecipients`;
  const fix = 'run argosmith synth with a key that opens it; after removing a recipient, rotate what they could read';
  return names.length > 0 ? [{ severity, place: { file: STATE_FOLDER }, message, fix }] : [];
}

/** Said whenever more comes to depend on a key that only this clone has. */
function whereTheKeyIs(state: SecretState, { fresh }: Maker): Finding[] {
  const isOwn = (name: string): boolean => state.recipientsOf(name)?.length === 0;
  if (![...fresh, ...state.migratedNames].some(isOwn)) return [];
  const message = `the secrets in ${STATE_FOLDER}/ open only with the key in ${state.keyring.kept}`;
  return [{ severity: 'note', message, fix: 'back that folder up, or set ageRecipients to share them' }];
}

/** A rotation is all or nothing: the run must make each name, and bring every Secret that git carries up to date. */
function unrotated({ options, rotated }: Maker, deliveries: readonly Delivery[]): Finding[] {
  const behind = rotated.size > 0 ? deliveries.filter(({ pending }) => pending) : [];
  return [
    ...[...new Set(options.rotate)]
      .filter((name) => !rotated.has(name))
      .map((name) => ({
        message: `this run does not make ${name}, so nothing was rotated`,
        fix: 'rotate what main.ts generates, with the key at hand; `argosmith secret set --force` replaces a stored value',
      })),
    ...behind.map(({ object, pending }) => ({
      subject: describe(object),
      message: `${pending?.reason}, so nothing was rotated`,
      fix: pending?.fix,
    })),
  ].map((problem) => ({ severity: 'error', ...problem }));
}
