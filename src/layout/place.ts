// The file of one object, and what the object needs in order to arrive from there.

import type { Data } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { SYNC_OPTIONS, protect, protectData, withOptions } from '../model/annotations';
import { ANNOTATION_LIMIT, fitsClientSideApply, trimCrd } from '../model/apply-size';
import type { PlannedFile } from '../model/files';
import { isBuiltIn } from '../model/kinds';
import { errorIn, isCrd, isSecret, type KubeObject, type Resource } from '../model/object';
import { BOOTSTRAP, ENCRYPTED_SUFFIX, LOCAL_SUFFIX, stemOf, topLevelStem } from '../model/paths';
import { SEALED_SECRET, SEALING_KEY_LABEL } from '../model/sealing';
import type { ClusterModel } from '../model/units';
import { argoNamespaceOf, delegateNameOf, isThirdParty, rootNameOf } from './applications';

export class Placer {
  /** Without a repository Argo CD follows nothing, so objects need none of its annotations. */
  private readonly root: string | undefined;

  constructor(
    private readonly model: ClusterModel,
    private readonly findings: Finding[],
  ) {
    this.root = model.settings.repo && rootNameOf(model);
  }

  /** For kubectl, or for the seed Job if it is a custom resource. */
  atStart(given: Resource, isPrerequisite = false): PlannedFile {
    if (given.sealed) this.refuseSealed(given, 'kubectl applies this chart and cannot decrypt it');
    if (this.isConfidential(given.object)) {
      const owner = this.root && delegateNameOf(this.model, false);
      return this.canSeal(given.object) ? this.toSeal(this.fitted(given), BOOTSTRAP, owner) : this.local(given);
    }
    const resource = this.root ? followed(given) : given;
    const stem = isBuiltIn(resource.object) ? topLevelStem(resource.object) : BOOTSTRAP + stemOf(resource.object);
    const isDelegated = this.root !== undefined && isThirdParty(resource.object);
    const owner = isDelegated ? delegateNameOf(this.model, isPrerequisite) : this.root;
    // The other delegate follows a new prerequisite too until the root has told it not to, and would then prune it.
    return {
      path: `${stem}.yaml`,
      form: 'plain',
      resources: [this.fitted(isDelegated && isPrerequisite ? protect(resource) : resource)],
      owner,
    };
  }

  /** For an Application. */
  inFolder(given: Resource, folder: string, owner: string): PlannedFile {
    const path = folder + stemOf(given.object);
    const canDecrypt = this.model.argocd?.sops !== undefined && owner !== this.root;
    if (given.sealed) {
      if (!canDecrypt) this.refuseSealed(given, 'Argo CD has no SOPS plugin');
      return { path: path + ENCRYPTED_SUFFIX, form: 'sealed', resources: [given], owner };
    }
    let resource = followed(given);
    if (this.isConfidential(resource.object)) {
      if (this.canSeal(resource.object)) return this.toSeal(given, folder, owner);
      const isForArgoCd = resource.object.metadata.namespace === argoNamespaceOf(this.model);
      return canDecrypt && !isForArgoCd
        ? { path: path + ENCRYPTED_SUFFIX, form: 'sops', resources: [resource], owner }
        : this.local(given);
    }
    if (!fitsClientSideApply(resource.object)) resource = withOptions(resource, SYNC_OPTIONS, ['ServerSideApply=true']);
    return { path: `${path}.yaml`, form: 'plain', resources: [resource], owner };
  }

  /** The controller's own key has to come another way, as does what it and the seed Job pull their images with. */
  private canSeal({ metadata: { name, namespace, labels } }: KubeObject): boolean {
    const { argocd } = this.model;
    if (!argocd?.sealing || labels?.[SEALING_KEY_LABEL] !== undefined) return false;
    return namespace !== argocd.namespace || !argocd.sealing.pullSecrets.includes(name);
  }

  /** It stays a Secret until it has been checked and has its values. */
  private toSeal(resource: Resource, folder: string, owner: string | undefined): PlannedFile {
    const stem = stemOf({ ...resource.object, ...SEALED_SECRET });
    const resources = [this.root ? protectData(resource) : resource];
    return { path: `${folder}${stem}.yaml`, form: 'sealed-secret', resources, owner };
  }

  private local(resource: Resource): PlannedFile {
    return {
      path: topLevelStem(resource.object) + LOCAL_SUFFIX,
      form: 'local',
      resources: [this.fitted(this.root ? protectData(resource) : resource)],
    };
  }

  /** Argo CD writes its own keys into argocd-secret, so it must not track that one, even when empty. */
  private isConfidential(object: KubeObject): boolean {
    if (!isSecret(object)) return false;
    const { namespace, name } = object.metadata;
    if (name === 'argocd-secret' && namespace === argoNamespaceOf(this.model)) return true;
    const hasContent = Object.keys({ ...(object.data as Data), ...(object.stringData as Data) }).length > 0;
    return hasContent && !this.model.settings.cleartextSecrets.includes(`${namespace}/${name}`);
  }

  private fitted(resource: Resource): Resource {
    if (fitsClientSideApply(resource.object)) return resource;
    const object = isCrd(resource.object) ? trimCrd(resource.object) : resource.object;
    if (!fitsClientSideApply(object)) {
      const fix =
        'make it smaller, or have Argo CD deliver it: set `repo`, keep its chart out of the bootstrap, ' +
        'and for a Secret turn on `sealedSecrets`';
      this.findings.push(
        errorIn(resource, `is larger than the ${ANNOTATION_LIMIT} bytes that kubectl apply takes`, fix),
      );
    }
    return { ...resource, object };
  }

  private refuseSealed(resource: Resource, reason: string): void {
    this.findings.push(
      errorIn(
        resource,
        `is SOPS-encrypted, but ${reason}`,
        'set `repo` on the app and `sops: true` on ArgoCd, and keep the file in a workload chart',
      ),
    );
  }
}

/**
 * With what Argo CD needs in order to follow it. Without the option, a CRD that is not there yet fails the whole sync
 * before it starts.
 */
function followed(resource: Resource): Resource {
  return protectData(
    isThirdParty(resource.object)
      ? withOptions(resource, SYNC_OPTIONS, ['SkipDryRunOnMissingResource=true'])
      : resource,
  );
}
