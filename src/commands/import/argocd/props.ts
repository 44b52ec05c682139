// An Application's settings as the props of a construct.

import { isDeepStrictEqual } from 'node:util';
import { deepMerge, isRecord, type Data } from '../../../base/data';
import { SYNC_WAVE } from '../../../model/annotations';
import { RESOURCES_FINALIZER } from '../../../model/application-spec';
import { unlessEmpty } from '../statements';
import { ownMetadataOf } from './metadata';
import { mapAt, nameOf, specOf, textAt, type Entry } from './model';
import { isInCluster } from './sources';

/** It names the old folders, so Argo CD would overlook changes in the new one. */
const GENERATE_PATHS = 'argocd.argoproj.io/manifest-generate-paths';
/** What Argo CD takes where a retry leaves something out. */
const RETRY_DEFAULTS = { limit: 0, backoff: { duration: '5s', factor: 2, maxDuration: '3m' } };

/** Its own wave, or else that of the nearest parent that has one. */
export function waveOf(entry: Entry): number | undefined {
  const wave = Number.parseInt(textAt(entry.object, 'metadata', 'annotations', SYNC_WAVE), 10);
  return Number.isNaN(wave) ? entry.parent && waveOf(entry.parent) : wave;
}

/**
 * For the chart that takes an Application's place. They undo each default of ours that the Application did not have.
 */
export function convertedProps(entry: Entry, syncWave: number | undefined): Data {
  const {
    source: _source,
    sources: _sources,
    destination: given,
    syncPolicy: _policy,
    project,
    ...rest
  } = specOf(entry);
  const { automated, retry, ...policy } = mapAt(specOf(entry), 'syncPolicy');
  const { name, server } = mapAt(given);
  const destination = isInCluster(specOf(entry)) ? undefined : server ? { server } : { name };
  const differing = Object.entries({ prune: false, selfHeal: false, ...mapAt(automated) }).filter(
    ([key, value]) => !(value === true && ['prune', 'selfHeal'].includes(key)),
  );
  const syncPolicy = {
    automated: isRecord(automated) ? unlessEmpty(Object.fromEntries(differing)) : null,
    retry: isRecord(retry) ? deepMerge(RETRY_DEFAULTS, retry) : null,
    ...policy,
  };
  const { labels, annotations = {}, finalizers } = ownMetadataOf(entry.object);
  const { [SYNC_WAVE]: _wave, [GENERATE_PATHS]: _paths, ...others } = annotations;
  const metadata = {
    name: oddNameOf(entry),
    labels,
    annotations: unlessEmpty(others),
    finalizers: isDeepStrictEqual(finalizers, [RESOURCES_FINALIZER]) ? undefined : finalizers,
  };
  return {
    syncWave,
    application: { project: project || 'default', destination, ...rest, syncPolicy },
    applicationMetadata: unlessEmpty(metadata),
  };
}

/** For an `Application`. */
export function keptProps(entry: Entry, syncWave: number | undefined): Data {
  const { labels, annotations, finalizers } = ownMetadataOf(entry.object);
  const wave = syncWave === undefined ? undefined : { [SYNC_WAVE]: String(syncWave) };
  return {
    name: oddNameOf(entry),
    ...specProps(specOf(entry)),
    labels,
    annotations: unlessEmpty({ ...annotations, ...wave }),
    cascadeDelete: finalizers.some((name) => name.startsWith(RESOURCES_FINALIZER)) || undefined,
  };
}

/** For an `ApplicationSet`. */
export function setProps(entry: Entry): Data {
  const { generators, template, syncPolicy, goTemplate, goTemplateOptions, ...rest } = specOf(entry);
  const { name, labels, annotations, ...metadata } = mapAt(template, 'metadata');
  const { preserveResourcesOnDeletion, ...policy } = mapAt(syncPolicy);
  const isUsual = !goTemplate || isDeepStrictEqual(goTemplateOptions, ['missingkey=error']);
  const spec = {
    goTemplate: goTemplate ? undefined : false,
    goTemplateOptions: isUsual ? undefined : (goTemplateOptions ?? []),
    syncPolicy: unlessEmpty(policy),
    template: unlessEmpty(metadata) && { metadata },
    ...rest,
  };
  return {
    generators,
    applicationName: name,
    ...specProps(mapAt(template, 'spec')),
    labels,
    annotations,
    cascadeDelete: !preserveResourcesOnDeletion || undefined,
    spec: unlessEmpty(spec),
  };
}

/** A name that does not follow from a construct's id. */
export function oddNameOf(entry: Entry): string | undefined {
  const name = nameOf(entry);
  return /^[a-z\d]+(-[a-z\d]+)*$/.test(name) && name.length <= 63 ? undefined : name;
}

function specProps(spec: Data): Data {
  const { source, sources, destination, project, syncPolicy, ...rest } = spec;
  const { namespace, server, name } = mapAt(destination);
  const { retry, ...policy } = mapAt(syncPolicy);
  return {
    project: project || 'default',
    source: sources ? undefined : source,
    sources,
    cluster: isInCluster(spec) || !(server || name) ? undefined : server ? { server } : { name },
    namespace: namespace || undefined,
    syncPolicy: policy,
    application: { ...rest, syncPolicy: { retry: isRecord(retry) ? deepMerge(RETRY_DEFAULTS, retry) : null } },
  };
}
