// Checks that need every cluster of the app.

import type { Finding } from '../base/errors/finding';
import { isSecret } from '../model/object';
import type { Program } from '../model/program';
import type { ClusterModel } from '../model/units';

/** A live root Application would take the few charts that are left for all there is, and prune Argo CD. */
export function strandedCharts(models: readonly ClusterModel[]): Finding[] {
  const loose = models.find(({ settings }) => settings.name === undefined);
  if (!loose?.settings.repo || loose.argocd || !models.some(({ argocd }) => argocd)) return [];
  const message = 'stands outside every Cluster, where there is no Argo CD';
  return loose.units.map(({ name, locate }) => ({
    severity: 'error',
    subject: name,
    place: locate(),
    message,
    fix: 'move it into a Cluster',
  }));
}

export function idleCleartextSecrets({ locate }: Program, models: readonly ClusterModel[]): Finding[] {
  const idle = new Set(models.flatMap(({ settings }) => settings.cleartextSecrets));
  for (const { object } of idle.size > 0
    ? models.flatMap(({ units }) => units.flatMap(({ resources }) => resources))
    : []) {
    if (isSecret(object)) idle.delete(`${object.metadata.namespace}/${object.metadata.name}`);
  }
  return [...idle].map((name) => ({
    severity: 'error',
    place: locate(),
    message: `cleartextSecrets names ${name}, but there is no such Secret`,
    fix: 'correct or remove it',
  }));
}
