// When the root Application syncs what. Argo CD waits for each wave to be healthy, except the last, so whatever
// nothing depends on goes there: one object that never gets healthy would otherwise hold up all the rest.

import { getPath } from '../base/data';
import {
  AWAIT,
  HELM_HOOK,
  HOOK,
  IGNORE_HEALTH,
  LAST_WAVE,
  SYNC_WAVE,
  annotate,
  inWave,
  isHook,
  optionsOf,
} from '../model/annotations';
import { isBuiltIn } from '../model/kinds';
import { groupKindOf, isCrd, type KubeObject, type Resource } from '../model/object';
import { stageOf } from '../model/order';
import type { ClusterModel, Unit } from '../model/units';
import { isApplication, isArgoCdPart, isThirdParty } from './applications';
import { closureOf } from './needs';
import type { Order } from './order';
import { workloadsOf } from './promotion';

/** After the charts that are waited for, and before the last wave. */
const POST_HOOK_WAVE = 5000;
/** Kinds that stay unhealthy until a controller acts, which Argo CD may have yet to install. */
const AWAITS_CONTROLLER = new Set(['Ingress.networking.k8s.io', 'HorizontalPodAutoscaler.autoscaling']);
const WORKLOAD_STAGE = stageOf({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: { name: '' } });

export class Waves {
  /** The charts that another one, which Argo CD delivers, waits for by `addDependency`. */
  private readonly awaited = new Set<Unit>();
  /** The bootstrap charts whose pods are in the first wave, and the objects that those cannot start without. */
  private readonly early = new Set<Resource | Unit>();

  constructor(
    private readonly model: ClusterModel,
    private readonly order: Order,
  ) {
    for (const unit of model.units.toReversed()) {
      // Argo CD runs, so what it needs is there.
      const waits = unit.delivery !== 'bootstrap' || this.isPrerequisite(unit);
      for (const dependency of waits ? unit.dependsOn : []) this.awaited.add(dependency);
    }
    const isFirst = (unit: Unit): boolean => this.awaited.has(unit) || this.isArgoCd(unit) || hasOwnOrder(unit);
    const first = new Set(model.units.filter((unit) => unit.delivery === 'bootstrap' && isFirst(unit)));
    for (const unit of first) {
      for (const { to, isActive } of closureOf(workloadsOf(unit), order.needs)) {
        this.early.add(to.resource);
        if (isCrd(to.resource.object) || (isActive && isBuiltIn(to.resource.object))) first.add(to.unit);
      }
      this.early.add(unit);
    }
  }

  /** Puts an object of apps/ into its chart's wave. */
  inApps(unit: Unit, resource: Resource): Resource {
    const wait = this.order.waits.get(unit) ?? 'always';
    const waved = inWave(resource, this.order.waves.get(unit) ?? 0);
    return wait === 'always' || !isApplication(resource.object) ? waved : annotate(waved, AWAIT, wait);
  }

  /** Whether a custom resource of the bootstrap has to come in the first wave. */
  comesFirst(unit: Unit, resource: Resource): boolean {
    return this.isPrerequisite(unit) || this.early.has(resource);
  }

  /** The Application that follows those cannot get healthy in the first wave if one of them needs a later chart. */
  ofPrerequisites(application: Resource): Resource {
    const isBlocked = this.order.edges.some(
      ({ from, need }) => need && from.delivery === 'bootstrap' && this.comesFirst(from, need.from.resource),
    );
    return isBlocked ? annotate(application, AWAIT, 'health') : application;
  }

  /**
   * Whether charts wait for all of this one. Not so for Argo CD's, whose custom resources may need CRDs that those
   * charts bring.
   */
  private isPrerequisite(unit: Unit): boolean {
    return this.awaited.has(unit) && !this.isArgoCd(unit);
  }

  /**
   * Leaves two kinds out of the health of a chart that others wait for. A claim may stay pending until a pod of a later
   * chart mounts it. A CRD is established within a moment, but Argo CD notices only at its next refresh, minutes later.
   */
  inWorkload(unit: Unit, resources: readonly Resource[]): Resource[] {
    const isAwaited = (this.order.waits.get(unit) ?? 'sync') !== 'sync';
    const isLeftOut = ({ object }: Resource): boolean => isAwaited && (isClaim(object) || isCrd(object));
    return resources.map((resource) => (isLeftOut(resource) ? annotate(resource, IGNORE_HEALTH, 'true') : resource));
  }

  /** The objects of a bootstrap chart, each in its wave if the root follows it. */
  inBootstrap(unit: Unit, resources: readonly Resource[]): Resource[] {
    const objects = resources.map(({ object }) => object).filter((object) => !isThirdParty(object));
    const isAwaited = this.early.has(unit);
    const mounted = new Set(objects.flatMap(claimsOf));
    const goesLast = (object: KubeObject): boolean => {
      if (AWAITS_CONTROLLER.has(groupKindOf(object)) || getPath(object, ['spec', 'type']) === 'LoadBalancer')
        return true;
      if (isClaim(object)) return !isAwaited || !mounted.has(object.metadata.name);
      return !isAwaited && (isBuiltIn(object) ? stageOf(object) >= WORKLOAD_STAGE : isApplication(object));
    };
    return resources.map((resource) => {
      if (isThirdParty(resource.object)) return resource;
      if (runsAfterSync(resource.object)) return beforeLastWave(resource);
      const isNeeded = isHook(resource.object) || this.early.has(resource);
      return !isNeeded && goesLast(resource.object) ? inWave(resource, LAST_WAVE) : resource;
    });
  }

  private isArgoCd({ resources }: Unit): boolean {
    return resources.some(({ object }) => isArgoCdPart(this.model, object));
  }
}

function hasOwnOrder({ resources }: Unit): boolean {
  const isOrdered = (object: KubeObject): boolean =>
    runsAfterSync(object) || (!isHook(object) && object.metadata.annotations?.[SYNC_WAVE] !== undefined);
  return resources.some(({ object }) => !isThirdParty(object) && isOrdered(object));
}

function isClaim(object: KubeObject): boolean {
  return groupKindOf(object) === 'PersistentVolumeClaim';
}

/** The claims that an object's pods mount as soon as it is applied. */
function claimsOf(object: KubeObject): unknown[] {
  const volumes = getPath(object, ['spec', 'template', 'spec', 'volumes']) ?? getPath(object, ['spec', 'volumes']);
  return Array.isArray(volumes) && !runsAfterSync(object)
    ? volumes.map((volume) => getPath(volume, ['persistentVolumeClaim', 'claimName']))
    : [];
}

/** A hook's phases. Argo CD reads Helm's annotation only where its own is absent. */
function phasesOf(object: KubeObject): string[] {
  const own = optionsOf(object, HOOK);
  const phaseOf = (type: string): string[] =>
    /^pre-(install|upgrade)$/.test(type) ? ['PreSync'] : /^post-(install|upgrade)$/.test(type) ? ['PostSync'] : [];
  return own.length > 0 ? own : [...new Set(optionsOf(object, HELM_HOOK).flatMap(phaseOf))];
}

function runsAfterSync(object: KubeObject): boolean {
  return phasesOf(object).includes('PostSync');
}

/** A PostSync hook would make the root wait for its last wave too. As a Sync hook it still follows its own chart. */
function beforeLastWave(hook: Resource): Resource {
  const annotations = hook.object.metadata.annotations ?? {};
  const weight = Number(annotations[SYNC_WAVE] ?? annotations['helm.sh/hook-weight']) || 0;
  const wave = Math.min(Math.max(POST_HOOK_WAVE + weight, 1), LAST_WAVE - 1);
  const phases = new Set(phasesOf(hook.object).map((phase) => (phase === 'PostSync' ? 'Sync' : phase)));
  return annotate(annotate(hook, HOOK, [...phases].join(',')), SYNC_WAVE, String(wave));
}
