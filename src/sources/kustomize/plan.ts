import { InputError } from '../../base/errors/finding';
import type { KustomizationRequest } from '../../model/kustomization';
import type { Lock } from '../lock/lock';
import type { Plan } from './build';
import { Repositories } from './repositories';
import { stagesOf } from './stage';
import { Stager } from './stager';

/** Reads all that a kustomization names, and pins what of it is remote. */
export function planKustomization(request: KustomizationRequest, lock: Lock): Plan {
  const repositories = new Repositories(lock);
  try {
    const stages = stagesOf(new Stager(request, lock, repositories).root());
    const allowed = stages.flatMap(({ charts }) => charts).flatMap(({ release }) => release.user.allowUnused ?? []);
    const idle = (request.allowUnusedValues ?? []).filter((key) => !allowed.includes(key));
    if (idle.length === 0) return { request, stages };
    throw new InputError({
      subject: request.subject,
      place: request.locate(),
      message: `allowUnusedValues names ${idle.join(', ')}, which is not among the values of its helmCharts`,
      fix: 'correct or remove it',
    });
  } finally {
    repositories.close();
  }
}
