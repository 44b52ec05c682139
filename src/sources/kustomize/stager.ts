// Reads a kustomization and all that it names.

import { posix, relative } from 'node:path';
import { getPath, isRecord, mapLeaves, type Data, type FieldPath } from '../../base/data';
import { InputError, withContext, type Place } from '../../base/errors/finding';
import { decodeText } from '../../base/files';
import { shortHash } from '../../base/hash';
import { remember } from '../../base/remember';
import { parseYaml, type YamlDocument } from '../../base/yaml/read';
import { toYaml } from '../../base/yaml/write';
import type { KustomizationRequest } from '../../model/kustomization';
import type { Lock } from '../lock/lock';
import { chartsOf } from './helm-charts';
import { markGenerator, refuseIgnored } from './private-files';
import { inlineDocuments, readKustomization, withEdits } from './read';
import { isInline, kustomizationReferences, pluginReferences, recordsIn, type Reference } from './references';
import type { Repositories } from './repositories';
import { fileAt, localSpot, remoteSpot, type Spot } from './spots';
import type { Stage } from './stage';

const MAX_NESTING = 50;

/** What a kustomization gets from those that name it. */
interface Surroundings {
  /** The namespace of `helmCharts` that name none. */
  readonly namespace?: string;
  /** Set if its objects configure plugins, whose paths start at the kustomization that uses them. */
  readonly pluginUser?: Stage;
  readonly depth: number;
}

/** For one request. */
export class Stager {
  private readonly stages = new Map<string, Stage>();

  constructor(
    private readonly request: KustomizationRequest,
    private readonly lock: Lock,
    private readonly repositories: Repositories,
  ) {}

  root(): Stage {
    const { path, subject, locate } = this.request;
    return withContext(subject, locate, () =>
      this.stage(this.spotOf(path, localSpot(this.lock.workspace.rootDir), locate), { depth: 0 }),
    );
  }

  private stage(folder: Spot, around: Surroundings): Stage {
    if (around.depth > MAX_NESTING)
      throw new InputError({
        message: `kustomizations name each other in a circle, or deeper than the limit of ${MAX_NESTING} levels`,
        fix: 'remove the entry that leads back',
      });
    const { rootDir } = this.lock.workspace;
    const name = folder.isLocal ? relative(rootDir, folder.name) : folder.name;
    const id = `k${shortHash(JSON.stringify([name, around.namespace, around.pluginUser?.id, around.depth === 0]))}`;
    return remember(this.stages, id, () => {
      const { spot, source } = readKustomization(folder);
      this.refuseIgnored(spot);
      const stage: Stage = { id, folder, source, files: new Map(), inner: [], charts: [], patches: [] };
      const kustomization = this.rewrite(stage, around);
      stage.files.set('kustomization.yaml', { content: [kustomization], spot });
      return stage;
    });
  }

  private rewrite(stage: Stage, around: Surroundings): Data {
    const { source } = stage;
    const given = around.depth === 0 ? withEdits(source.value, this.request.edit) : source.value;
    const namespace = typeof given.namespace === 'string' && given.namespace ? given.namespace : around.namespace;
    const inside = { ...around, namespace, depth: around.depth + 1 };
    const { helmCharts: _charts, helmGlobals: _globals, ...rest } = given;
    const kustomization = this.withCopies(rest, kustomizationReferences(rest), source.locate, stage, inside);

    for (const field of ['patches', 'patchesJson6902']) {
      for (const [index, { patch }] of recordsIn(given[field]))
        if (typeof patch === 'string') stage.patches.push(inlineDocuments(patch, source, [field, index, 'patch']));
    }
    const { workspace } = this.lock;
    const readValues = (entry: string, path: FieldPath): YamlDocument[] =>
      withContext(
        this.request.subject,
        () => source.locate(path),
        () => {
          const spot = this.spotOf(entry, stage.folder, () => source.locate(path));
          this.refuseIgnored(spot);
          return parseYaml(decodeText(fileAt(spot, entry), spot.name), spot.name);
        },
      );
    stage.charts.push(...chartsOf({ stage, given, namespace, request: this.request, workspace, readValues }));
    if (stage.charts.length > 0)
      kustomization.resources = [...[kustomization.resources ?? []].flat(), ...stage.charts.map(({ file }) => file)];
    if (around.depth === 0)
      kustomization.buildMetadata = [...new Set([kustomization.buildMetadata ?? [], 'originAnnotations'].flat())];
    return kustomization;
  }

  /** A copy of a kustomization or plugin that names the copies of its files. */
  private withCopies(
    original: Data,
    references: readonly Reference[],
    locate: YamlDocument['locate'],
    stage: Stage,
    around: Surroundings,
  ): Data {
    const copy = mapLeaves(original, (leaf) => leaf) as Data;
    for (const reference of references) {
      const { path, role } = reference;
      const place = (): Place => locate(path);
      // The generator, for a path that ends in `env` or in an item of `envs` or `files`.
      const owner = getPath(copy, path.slice(0, typeof path.at(-1) === 'number' ? -2 : -1)) as Data;
      const makesSecret = path[0] === 'secretGenerator' || original.kind === 'SecretGenerator';
      const onFile = (spot: Spot): void => {
        if (role === 'env' || role === 'data') markGenerator(owner, makesSecret, spot, this.lock.workspace);
      };
      (getPath(copy, path.slice(0, -1)) as Data)[String(path.at(-1))] = withContext(this.request.subject, place, () =>
        isInline(reference.entry)
          ? this.inline(reference, stage, around)
          : this.copy(reference, place, stage, around, onFile),
      );
    }
    return copy;
  }

  private inline({ entry, role, path }: Reference, stage: Stage, around: Surroundings): string {
    const documents = inlineDocuments(entry, stage.source, path);
    if (role === 'patch') stage.patches.push(documents);
    const plugins = role === 'plugins' ? this.plugins(documents(), stage, around) : undefined;
    return plugins?.map((plugin) => toYaml(plugin)).join('---\n') ?? entry;
  }

  /** Gives the entry's new text. */
  private copy(
    { entry, role }: Reference,
    locate: () => Place,
    stage: Stage,
    around: Surroundings,
    onFile: (spot: Spot) => void,
  ): string {
    const [, key = '', path] = role === 'data' ? (/^([^=]*=)?([^]*)$/.exec(entry) as string[]) : ['', '', entry];
    const spot = this.spotOf(path, stage.folder, locate);
    const pluginUser = role === 'plugins' ? stage : role === 'objects' ? around.pluginUser : undefined;
    const found = spot.read();
    if (found === 'folder' && (role === 'objects' || role === 'plugins')) {
      const inner = this.stage(spot, { ...around, pluginUser });
      stage.inner.push(inner);
      return `../${inner.id}`;
    }

    const bytes = fileAt(spot, path, found);
    onFile(spot);
    if (pluginUser || role === 'patch' || role === 'text') this.refuseIgnored(spot);
    const text = role === 'data' ? undefined : decodeText(bytes, spot.name);
    const documents = (): YamlDocument[] => parseYaml(text ?? '', spot.name, { duplicateKeys: true });
    if (role === 'patch') stage.patches.push(documents);
    const content = (pluginUser && this.plugins(documents(), pluginUser, around)) ?? (text ? Buffer.from(text) : bytes);
    // A generator takes the file's own name for the key.
    const name = `f${stage.files.size}${role === 'data' && !key ? `/${posix.basename(path)}` : '.file'}`;
    stage.files.set(name, { content, spot });
    return key + name;
  }

  /** Undefined if they name no file, and so can stay as they are. */
  private plugins(documents: readonly YamlDocument[], user: Stage, around: Surroundings): Data[] | undefined {
    const foreign = documents.find(({ value }) => isRecord(value) && !isSupported(value));
    if (foreign)
      throw new InputError({
        place: foreign.locate(),
        message: `the plugin ${getPath(foreign.value, ['kind'])} would run another program`,
        fix: 'use helmCharts for a chart, Manifests for a SOPS-encrypted Secret, or an Application that Argo CD renders',
      });
    if (!documents.some(({ value }) => pluginReferences(value).length > 0)) return undefined;
    return documents.map(({ value, locate }) =>
      this.withCopies(value as Data, pluginReferences(value), locate, user, { depth: around.depth }),
    );
  }

  private spotOf(entry: string, from: Spot, locate: () => Place | undefined): Spot {
    const asker = { subject: this.request.subject, locate };
    return remoteSpot(entry, asker, this.lock, this.repositories) ?? from.child(entry);
  }

  private refuseIgnored(spot: Spot): void {
    if (!this.request.isOnlyChecked) refuseIgnored(spot, this.lock.workspace);
  }
}

function isSupported({ apiVersion, kind }: Data): boolean {
  return apiVersion === 'builtin' && kind !== 'HelmChartInflationGenerator';
}
