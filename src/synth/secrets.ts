// The stage that gives each Secret its values, its record and its final form.

import { join } from 'node:path';
import { throwOnErrors, type Finding } from '../base/errors/finding';
import { toJsonText } from '../base/json';
import type { Workspace } from '../base/workspace';
import { holdsSecrets, type ClusterRendering, type OutputFile, type PlannedFile } from '../model/files';
import type { Program } from '../model/program';
import type { Secret, SecretUnavailable } from '../model/secret';
import type { SecretResource } from '../secrets/absent';
import { Delivery } from '../secrets/deliver';
import { leftOut, unrotated, wrongRecipients } from '../secrets/findings';
import { Maker, type RenderOptions } from '../secrets/maker';
import { RECORDS, formatRecord, parseRecord, readRecords, recordPathOf } from '../secrets/record';
import { likelyRenames } from '../secrets/renames';
import type { FileChanges } from '../secrets/state/folder';
import { clusterOf } from '../secrets/state/history';
import { SecretState } from '../secrets/state/state';
import { Uses } from '../secrets/uses';
import { Vault } from '../secrets/vault';
import { withDeliveries } from './deliveries';
import type { Checked, SecretsRendering } from './rendering';
import { withText } from './text';

export interface Revealed {
  readonly clusters: readonly ClusterRendering[];
  readonly secrets: SecretsRendering;
  readonly findings: readonly Finding[];
  /** Passwords and tokens that no committed file may hold. */
  readonly known: readonly string[];
}

export function usesOf(state: SecretState, checked: Checked): Uses[] {
  return checked.clusters.map(({ model, files }) => {
    const secrets = files.filter(holdsSecrets).map(({ resources }) => resources[0].object);
    return new Uses(state, model.settings.name, secrets);
  });
}

export function revealSecrets(program: Program, checked: Checked, options: RenderOptions): Revealed {
  const { workspace, isWhole } = program;
  // The app of a test is not the project's, so the project's state says nothing about it.
  if (program.isTrial && options.secrets === 'skip') return withMasks(checked, workspace);
  const state = new SecretState(workspace, program.ageRecipients, program.clusterRecipients);
  const uses = usesOf(state, checked);
  const isInScope = (cluster: string | undefined): boolean => isWhole || cluster === uses[0].cluster;
  const isGone = (cluster: string | undefined): boolean =>
    cluster === undefined ? !program.hasLooseCharts : !state.clusters.has(cluster);
  const misaddressed = (): string[] =>
    program.isTrial ? [] : state.misaddressed().filter((name) => isInScope(clusterOf(name)));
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
      const [{ object, source }]: readonly SecretResource[] = file.resources;
      const path = recordPathOf(name, object, source);
      const text = earlier.get(path);
      const record = text === undefined ? undefined : parseRecord(text, join(workspace.rootDir, path));
      return new Delivery(file, record, { vault, workspace, argocd: model.argocd });
    };
    const deliveries = files.filter(holdsSecrets).map(deliver);
    return { cluster: renderingOf(checked.clusters[index], deliveries, workspace), vault, deliveries };
  });

  const deliveries = parts.flatMap((part) => part.deliveries);
  const records = new Map(
    deliveries.map(({ record, object }) => [
      recordPathOf(record.head.cluster, object, record.head.source),
      formatRecord(record),
    ]),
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
  const isOwn = (name: string): boolean => state.recipientsOf(name)?.length === 0;
  const findings = [
    ...parts.flatMap(({ vault }) => vault.findings),
    ...deliveries.flatMap((delivery) => delivery.findings()),
    ...(options.secrets === 'skip' ? [] : parts.flatMap((part) => leftOut(part.deliveries, part.cluster.prefix))),
    ...(options.secrets === 'make' ? wrongRecipients(stale, 'warning') : []),
    ...unrotated(maker, deliveries),
  ];
  return {
    clusters: parts.map(({ cluster }) => cluster),
    known: parts.flatMap(({ vault }) => [...vault.known]),
    findings,
    secrets: {
      records,
      ownKey: [...maker.fresh, ...state.migratedNames].some(isOwn) ? state.keyring.kept : undefined,
      unsaved: [...state.unsaved, ...changes.keys()],
      faults: () => [...wrongRecipients(stale, 'error'), ...deliveries.flatMap((delivery) => delivery.faults())],
      save: (rest) => state.save(changes, keys, rest),
    },
  };
}

/** Each Secret as main.ts has it, and without text. It reads no state. */
export function withMasks({ clusters }: Checked, workspace: Workspace): Revealed {
  return {
    clusters: clusters.map((cluster) => renderingOf(cluster, [], workspace)),
    secrets: { records: new Map(), unsaved: [], faults: () => [], save: (rest) => rest() },
    findings: [],
    known: [],
  };
}

function renderingOf(
  { model, files }: Checked['clusters'][number],
  deliveries: readonly Delivery[],
  workspace: Workspace,
): ClusterRendering {
  const prefix = model.settings.name === undefined ? '' : `${model.settings.name}/`;
  return { ...model, prefix, files: withText(withDeliveries(model, files, deliveries), prefix, workspace) };
}

/** For the search for leaks: the record of a local Secret commits its metadata. */
export function withRecords(cluster: ClusterRendering): ClusterRendering {
  const records = cluster.files.flatMap(({ form, secret, resources: [resource] }): OutputFile[] => {
    if (form !== 'local' || !secret || resource.isPrivate) return [];
    const object = { ...secret.object, data: undefined, stringData: undefined };
    const path = recordPathOf(cluster.settings.name, object);
    return [{ path, form: 'plain', resources: [], content: toJsonText(object) }];
  });
  return { ...cluster, files: [...cluster.files, ...records] };
}
