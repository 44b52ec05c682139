import { groupBy } from '../../base/data';
import { closest } from '../../base/errors/suggest';
import { remember } from '../../base/remember';
import { describe } from '../../model/object';
import { show, type Field } from '../field';
import { nameOf, type Inventory } from '../inventory';
import type { Report, Rule } from '../rule';
import { containersOf, podsOf } from './pods';
import { MAX_CANDIDATES, howToDeclare, isFromHelm, severityOfAbsence } from './resolve';
import { RunTime } from './run-time';
import { hasLabel } from './selectors';

/** Labels that controllers give to pods. */
const ADDED_LABEL =
  /^(?:statefulset\.kubernetes\.io\/pod-name|apps\.kubernetes\.io\/pod-index|batch\.kubernetes\.io\/.*|job-name|controller-revision-hash|(?:rollouts-)?pod-template-hash)$/;
/** The labels of the pods that a cluster brings along in kube-system. */
const CONTROL_PLANE =
  /^(?:(?:k8s-app|component)=(?:etcd|kube-(?:apiserver|controller-manager|dns|proxy|scheduler))|tier=control-plane)$/;
const WORKLOADS = ['Pod', 'Deployment', 'StatefulSet', 'DaemonSet'];

interface PodIndex {
  readonly byNamespace: Map<string, Field[]>;
  /** By namespace, then by the key of a label, then by its value. */
  readonly byLabel: Map<string, Map<string, Map<unknown, Field[]>>>;
}

interface Selection {
  /** One of the selected pods. */
  readonly pod: Field;
  /** The names of the ports of them all. */
  readonly ports: readonly string[];
}

/** A Service selects some pods, and they have the ports that it names. */
export const serviceSelector: Rule = {
  name: 'service-selector',
  check(inventory, report) {
    const selections = new Map<string, Selection | undefined>();
    for (const spec of inventory.all('Service').map((service) => service.get('spec'))) {
      const wanted = spec.select('selector.*').filter(({ key }) => !ADDED_LABEL.test(String(key)));
      if (wanted.length === 0 || spec.get('type').text === 'ExternalName' || spec.resource.sealed) continue;
      const key = `${inventory.namespaceOf(spec)} ${wanted.map((label) => `${label.key}=${label.value}`).join()}`;
      const selection = remember(selections, key, () => select(inventory, wanted));
      if (selection) checkPortNames(spec, selection, report);
      else reportNoPods(inventory, spec, wanted, report);
    }
  },
};

function indexPods(inventory: Inventory): PodIndex {
  const pods = inventory.shared(podsOf);
  const byLabel: PodIndex['byLabel'] = new Map();
  for (const pod of pods) {
    const byKey = remember(byLabel, inventory.namespaceOf(pod), () => new Map<string, Map<unknown, Field[]>>());
    for (const { key, value } of pod.select('metadata.labels.*'))
      remember(
        remember(byKey, String(key), () => new Map<unknown, Field[]>()),
        value,
        (): Field[] => [],
      ).push(pod);
  }
  return { byNamespace: groupBy(pods, (pod) => inventory.namespaceOf(pod)), byLabel };
}

/** Looks only at the pods that have the rarest of the labels. */
function select(inventory: Inventory, wanted: readonly Field[]): Selection | undefined {
  const byKey = inventory.shared(indexPods).byLabel.get(inventory.namespaceOf(wanted[0]));
  const lists = wanted.map(({ key, value }) => byKey?.get(String(key))?.get(value) ?? []);
  const rarest = lists.reduce((best, list) => (list.length < best.length ? list : best));
  const pods = rarest.filter((pod) => wanted.every((label) => hasLabel(pod.get('metadata.labels'), label)));
  return pods.length > 0
    ? {
        pod: pods[0],
        ports: [...new Set(pods.flatMap(containersOf).flatMap((container) => container.texts('ports[].name')))],
      }
    : undefined;
}

function checkPortNames(spec: Field, { pod, ports }: Selection, report: Report): void {
  const dead = spec.select('ports[].targetPort').filter(({ text }) => /[a-z]/.test(text) && !ports.includes(text));
  for (const target of dead) {
    const fix =
      ports.length > 0
        ? `use a number, or one of ${ports.slice(0, 30).join(', ')}`
        : 'use a number, or name the port in the container';
    // Charts often list a port whose feature is off, and a mesh adds ports of its own. Then the rest of the Service
    // still works.
    const isUseless = dead.length === spec.get('ports').items.length;
    report(
      target,
      `is ${show(target)}, but no container of ${describe(pod.resource.object)} has a port of that name`,
      fix,
      isUseless ? 'error' : 'warning',
    );
  }
}

function reportNoPods(inventory: Inventory, spec: Field, wanted: readonly Field[], report: Report): void {
  const namespace = inventory.namespaceOf(spec);
  const isDeclared = inventory.input.existing.some(
    (entry) => WORKLOADS.includes(entry.kind ?? '') && (entry.namespace ?? namespace) === namespace,
  );
  const isControlPlane =
    namespace === 'kube-system' && wanted.every(({ key, value }) => CONTROL_PLANE.test(`${key}=${value}`));
  if (isDeclared || isControlPlane || inventory.shared(RunTime.of).provides('Pod', namespace, '')) return;

  const { byLabel, byNamespace } = inventory.shared(indexPods);
  const missesOf = (pod: Field): Field[] => wanted.filter((label) => !hasLabel(pod.get('metadata.labels'), label));
  const namesake = ['Deployment.apps', 'StatefulSet.apps', 'DaemonSet.apps']
    .flatMap((kind) => inventory.find(kind, namespace, nameOf(spec)))
    .map((root) => root.get('spec.template'));
  const [nearest] = [...namesake, ...(byNamespace.get(namespace) ?? []).slice(0, MAX_CANDIDATES)].sort(
    (a, b) => missesOf(a).length - missesOf(b).length,
  );
  const misses = nearest ? missesOf(nearest) : wanted;
  const isNear = nearest !== undefined && (misses.length < wanted.length || namesake.includes(nearest));
  // A label that is like none of the app's own is no slip, where an operator may make pods.
  const isForeign = wanted.some(({ key }) => !closest(String(key), byLabel.get(namespace)?.keys() ?? []));
  if (!isNear && isForeign && inventory.shared(RunTime.of).hasOperator(namespace)) return;
  // Pods that elect a leader give themselves a label that no template has.
  const mayLabelItself =
    misses.length < wanted.length && misses.every(({ key }) => !byLabel.get(namespace)?.has(String(key)));

  const fix = isNear
    ? `the pods of ${describe(nearest.resource.object)} lack ${misses.map(({ key, value }) => `${key}: ${value}`).join(' and ')}; correct the selector or their labels`
    : `correct it, add the workload, or ${howToDeclare(inventory, 'Deployment', namespace, nameOf(spec))}`;
  const severity = mayLabelItself
    ? 'warning'
    : namesake.includes(nearest)
      ? 'error'
      : isFromHelm(spec)
        ? 'warning'
        : severityOfAbsence(inventory, 'Pod', namespace);
  report(spec.get('selector'), 'matches no pod', fix, severity);
}
