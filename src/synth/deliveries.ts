// Puts what became of each Secret into the files of its cluster.

import { posix } from 'node:path';
import { compareText, groupBy } from '../base/data';
import { seedFile } from '../layout/seed';
import { SYNC_OPTIONS, SYNC_WAVE, inWave, isHook, withOptions } from '../model/annotations';
import { fitsClientSideApply } from '../model/apply-size';
import type { OutputFile, PlannedFile } from '../model/files';
import type { Resource } from '../model/object';
import { APPS, BOOTSTRAP, LOCAL_FOLDER, LOCAL_SUFFIX, isSeedPath, stemOf } from '../model/paths';
import type { ClusterModel } from '../model/units';
import type { Delivery } from '../secrets/deliver';
import { signalOf, withSignals } from '../secrets/restarts';

/** `objects` is what its text is made from, and is missing where that cannot be made here. */
export type FinalFile = Omit<OutputFile, 'content'> & { readonly objects?: readonly Resource[] };

export function withDeliveries(
  model: ClusterModel,
  planned: readonly PlannedFile[],
  deliveries: readonly Delivery[],
): FinalFile[] {
  const keyOf = ({ object: { metadata } }: Delivery): string => `${metadata.namespace}/${metadata.name}`;
  // Argo CD makes a hook anew in each sync.
  const signals = new Map(
    deliveries.flatMap((delivery) => {
      const [{ object }, { change }] = [delivery, delivery.record.head];
      return change && !isHook(object) ? [[keyOf(delivery), signalOf(object, change)] as const] : [];
    }),
  );
  const [names, taken] = [new Map([...signals].map(([key, { metadata }]) => [key, metadata.name])), new Set<string>()];
  const byFile = new Map(deliveries.map((delivery) => [delivery.file, delivery]));
  const others = planned
    .filter((file) => !byFile.has(file))
    .map((file): FinalFile => {
      if (file.form !== 'plain') return file;
      const resources = names.size > 0 ? file.resources.map((each) => withSignals(each, names, taken)) : file.resources;
      return { ...file, resources, objects: resources };
    });
  if (deliveries.length === 0) return others;

  const firstWaves = new Map(
    [...groupBy(planned, ({ owner }) => owner)].map(([owner, files]) => [
      owner,
      files.reduce((first, { resources }) => Math.min(first, waveOf(resources[0]) ?? 0), 0),
    ]),
  );
  const secrets = deliveries.flatMap((delivery) => {
    const object = taken.has(keyOf(delivery)) ? signals.get(keyOf(delivery)) : undefined;
    const signal = object && { object, locate: delivery.file.resources[0].locate };
    return delivery.file.form === 'local'
      ? localFile(delivery, signal)
      : encryptedFiles(delivery, signal, firstWaves.get(delivery.file.owner) ?? 0);
  });
  const files = [...others, ...secrets];
  const isSeedStale = secrets.some(({ path }) => path.startsWith(BOOTSTRAP));
  return (isSeedStale ? withSeed(model, files) : files).sort((a, b) => compareText(a.path, b.path));
}

function waveOf({ object }: Resource): number | undefined {
  const wave = object.metadata.annotations?.[SYNC_WAVE];
  return wave === undefined ? undefined : Number(wave) || 0;
}

/**
 * Its link changes with the Secret, so after a pull it dangles until the next synth and a stale file is never applied.
 */
function localFile(secret: Delivery, signal: Resource | undefined): FinalFile {
  const { file, delivered, digest } = secret;
  const [resource] = file.resources;
  const more = signal ? [signal] : [];
  return {
    ...file,
    secret,
    resources: [resource, ...more],
    objects: delivered && [{ ...resource, object: delivered }, ...more],
    target: `${LOCAL_FOLDER}${file.path.replace(LOCAL_SUFFIX, '')}.${digest}${signal ? '-signal' : ''}`,
  };
}

/**
 * A SealedSecret goes ahead of the rest of its Application, since its Secret comes only when the controller has run.
 */
function encryptedFiles(secret: Delivery, signal: Resource | undefined, firstWave: number): FinalFile[] {
  const { file, delivered } = secret;
  if (!delivered) return [{ ...file, secret }];
  const [{ locate }] = file.resources;
  let resource: Resource = { object: delivered, locate };
  if (file.form === 'sealed-secret' && file.owner !== undefined) {
    const size = fitsClientSideApply(delivered) ? [] : ['ServerSideApply=true'];
    resource = withOptions(resource, SYNC_OPTIONS, ['SkipDryRunOnMissingResource=true', ...size]);
    if (!isHook(delivered) && !file.path.startsWith(APPS)) resource = inWave(resource, firstWave - 1);
  }
  const plain = (path: string, only: Resource): FinalFile => ({
    path,
    form: 'plain',
    owner: file.owner,
    resources: [only],
    objects: [only],
  });
  const own = file.form === 'sops' ? { ...file, objects: [resource] } : plain(file.path, resource);
  if (!signal) return [{ ...own, secret }];
  const wave = waveOf(file.resources[0]) ?? firstWave;
  const path = `${posix.dirname(file.path)}/${stemOf(signal.object)}.yaml`;
  return [{ ...own, secret }, plain(path, file.owner === undefined ? signal : inWave(signal, wave))];
}

/** The seed Job carries a copy of bootstrap/, whose SealedSecrets did not exist when it was laid out. */
function withSeed(model: ClusterModel, files: readonly FinalFile[]): FinalFile[] {
  const rest = files.filter(({ path }) => !isSeedPath(path)).sort((a, b) => compareText(a.path, b.path));
  const seed = seedFile(model, rest);
  return seed ? [...rest, { ...seed, objects: seed.resources }] : rest;
}
