// kustomize's output as resources.

import { getPath } from '../../base/data';
import { InputError, withContext } from '../../base/errors/finding';
import type { Workspace } from '../../base/workspace';
import { isSopsEncrypted, resourcesIn } from '../../model/manifests';
import { describe, type KubeObject, type Resource } from '../../model/object';
import { withoutServerFields } from '../../model/saved';
import { markIfPrivate } from '../private-inputs';
import type { Plan } from './build';
import { HELM_MARK } from './helm-charts';
import { ORIGIN, locateField, originOf, withOwnPath } from './origins';
import { PRIVATE_MARK } from './private-files';
import { placeOfStage } from './stage';

export function resourcesOf(documents: readonly unknown[], plan: Plan, workspace: Workspace): Resource[] {
  const { request, stages } = plan;
  const wantsOrigins = [getPath(stages[0].source.value, ['buildMetadata'])].flat().includes('originAnnotations');
  const resourceOf = (built: KubeObject): Resource[] => {
    const origin = originOf(built, stages);
    const { [HELM_MARK]: _helm, [PRIVATE_MARK]: mark, [ORIGIN]: said, ...kept } = built.metadata.annotations ?? {};
    if (wantsOrigins && said) kept[ORIGIN] = withOwnPath(said, origin, stages[0]);
    const { annotations: _all, ...metadata } = built.metadata;
    const annotated = {
      ...built,
      metadata: Object.keys(kept).length > 0 ? { ...metadata, annotations: kept } : metadata,
    };
    const object = withoutServerFields(annotated as KubeObject);
    const locate: Resource['locate'] = (path = []) => locateField(object, path, origin, stages);
    if (isSopsEncrypted(object))
      throw new InputError({
        subject: describe(object),
        place: locate(),
        message: 'kustomize rewrites this SOPS-encrypted file, after which it cannot be opened',
        fix: 'take it out of the kustomization, and give it to Manifests',
      });
    const resources = resourcesIn({ value: object, locate });
    if (mark) return resources.map((resource) => ({ ...resource, isPrivate: true }));
    return origin.file?.spot.isLocal ? markIfPrivate(resources, origin.file.spot.name, workspace) : resources;
  };
  const resources = withContext(request.subject, request.locate, () => (documents as KubeObject[]).flatMap(resourceOf));
  if (resources.length > 0 || request.isOnlyChecked) return resources;
  throw new InputError({
    subject: request.subject,
    place: placeOfStage(stages[0]),
    message: 'the kustomization builds no object',
    fix: 'add one, or remove this chart',
  });
}
