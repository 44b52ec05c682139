// Props that the layout has no use for.

import type { Finding } from '../base/errors/finding';
import { describe } from '../model/object';
import type { ClusterModel, Unit } from '../model/units';
import { reasonFor, type Need } from './needs';

/** `need` is what brought the chart into the bootstrap, if one did. */
export function idleApplication({ name, locate }: Unit, need: Need | undefined): Finding {
  const [why, otherwise] = need
    ? [`is in the bootstrap: ${reasonFor(need)}`, `move ${describe(need.to.resource.object)} into a chart of its own`]
    : ['gets no Application', 'set `repo` on the app and keep the chart out of the bootstrap'];
  const message = `application has no effect, as this chart ${why}`;
  return { severity: 'error', subject: name, place: locate(), message, fix: `remove it, or ${otherwise}` };
}

export function idleSettings({ settings, argocd, locate }: ClusterModel): Finding[] {
  if (argocd && (settings.rootApplication?.namespace ?? argocd.namespace) !== argocd.namespace) {
    const message = 'rootApplication.namespace is not that of the ArgoCd';
    return [{ severity: 'error', subject: settings.name, place: locate(), message, fix: 'remove it' }];
  }
  if (!settings.rootApplication || settings.repo) return [];
  return [
    {
      severity: 'error',
      subject: settings.name,
      place: locate(),
      message: 'rootApplication has no effect without repo',
      fix: 'set repo on the app',
    },
  ];
}
