// Carries out a plan. Each step is the client-side apply of `kubectl apply -f dist`, so any can be repeated, or mixed
// with that.

import { setTimeout as sleep } from 'node:timers/promises';
import { getPath, isRecord } from '../../base/data';
import { RunError } from '../../base/errors/finding';
import { plural } from '../../base/terminal';
import { isArgoCdPart } from '../../layout/applications';
import { describe, groupKindOf, groupOf, identityOf, isCrd, isSecret, type KubeObject } from '../../model/object';
import { MANAGED, SEALED_SECRET } from '../../model/sealing';
import type { Kubectl } from '../cluster/kubectl';
import { MASK } from '../diff/objects';
import type { Item, Plan } from './plan';

const POLL_MS = 1000;
/** Refusals that pass once a pod or a CRD that was just applied is up. */
const NOT_YET =
  /failed calling webhook|no matches for kind|ensure CRDs are installed first|currently unable to handle the request|could not find the requested resource|serviceaccount .* not found/;
/**
 * Something else made, changed or deleted the object between two requests of kubectl. Argo CD does so with hooks in
 * every sync.
 */
const RACED = /^Error from server \((AlreadyExists|Conflict)\)|^Error from server \(NotFound\).* error when patching /;

export class Stages {
  private readonly deadline: number;
  private readonly kubectl: Kubectl;

  constructor(
    private readonly plan: Plan,
    private readonly timeoutSeconds: number,
    private readonly say: (line: string) => void,
  ) {
    this.deadline = Date.now() + timeoutSeconds * 1000;
    this.kubectl = plan.kubectl;
  }

  /** Gives the custom resources that were left for Argo CD, because their CRDs are not there yet. */
  async run(): Promise<KubeObject[]> {
    const { foundations, builtIn, custom, cluster } = this.plan;
    this.handOver();
    await this.apply('namespaces and CRDs', foundations);
    await this.waitFor('CRDs', objectsOf(foundations).filter(isCrd), isEstablished);
    await this.apply('built-in kinds', builtIn);

    const served = this.kubectl.servedKinds();
    const defined = new Set(
      objectsOf(foundations)
        .filter(isCrd)
        .map((crd) => getPath(crd, ['spec', 'group'])),
    );
    const canWait = ({ object }: Item): boolean =>
      cluster.settings.repo !== undefined && !served.has(groupKindOf(object)) && !defined.has(groupOf(object));
    await this.apply(
      'custom resources',
      custom.filter((item) => !canWait(item)),
    );
    await this.waitFor(
      'Argo CD',
      objectsOf(builtIn).filter(
        (object) => /^(Deployment|StatefulSet)$/.test(object.kind) && isArgoCdPart(cluster, object),
      ),
      isRolledOut,
    );
    return objectsOf(custom.filter(canWait));
  }

  /** A SealedSecret that came first has failed, and is tried again only when it is made anew. It owns no Secret yet. */
  private handOver(): void {
    const { handovers } = this.plan;
    if (handovers.length === 0) return;
    this.say(`handing over to the Sealed Secrets controller: ${plural(handovers.length, 'Secret')}`);
    const run = (args: readonly string[], { apiVersion, kind }: Pick<KubeObject, 'apiVersion' | 'kind'>): void => {
      const references = handovers.map(({ metadata: { name, namespace } }) =>
        JSON.stringify({ apiVersion, kind, metadata: { name, namespace } }),
      );
      const { ok, stderr } = this.kubectl.run([...args, '--filename=-'], references.join('\n'));
      const fix = 'correct the cause and run argosmith apply again';
      if (!ok) throw new RunError({ message: `kubectl ${args[0]} failed: ${errorsIn(stderr, [])[0]}`, fix });
    };
    run(['annotate', '--overwrite', `${MANAGED}=true`], handovers[0]);
    if (this.kubectl.servedKinds().has(groupKindOf(SEALED_SECRET)))
      run(['delete', '--ignore-not-found'], SEALED_SECRET);
  }

  private async apply(title: string, items: readonly Item[]): Promise<void> {
    if (items.length === 0) return;
    this.say(`applying ${title}: ${plural(items.length, 'object')}`);
    await this.until(title, () => {
      const { ok, stderr } = this.kubectl.run(['apply', '--filename=-'], items.map(({ text }) => `${text}\n`).join(''));
      if (ok) return undefined;
      const errors = errorsIn(stderr, objectsOf(items));
      const lasting = errors.filter((error) => !NOT_YET.test(error) && !RACED.test(error));
      if (lasting.length === 0 && errors.length > 0) return errors[0];
      const fix = 'correct the cause and run argosmith apply again; it keeps what was applied';
      throw new RunError(
        (lasting.length > 0 ? lasting : ['it stopped without a word']).map((error) => ({
          message: `kubectl apply failed: ${error}`,
          fix,
        })),
      );
    });
  }

  private async waitFor(
    title: string,
    objects: readonly KubeObject[],
    isReady: (live: KubeObject | undefined) => boolean,
  ): Promise<void> {
    if (objects.length === 0) return;
    await this.until(title, () => {
      const live = this.kubectl.get(objects);
      const pending = objects.filter((object) => !isReady(live.get(identityOf(object))));
      return pending.length > 0
        ? `${pending.map(describe).join(', ')} (${objects.length - pending.length} of ${objects.length} ready)`
        : undefined;
    });
    this.say(`ready: ${title}`);
  }

  /** Repeats `attempt` until it names no more obstacle. */
  private async until(title: string, attempt: () => string | undefined): Promise<void> {
    let reported: string | undefined;
    for (let obstacle = attempt(); obstacle !== undefined; obstacle = attempt()) {
      if (Date.now() >= this.deadline) {
        const fix =
          'see why with kubectl get pods -A and kubectl get events -A, then run argosmith apply again, or raise --timeout';
        throw new RunError({
          message: `gave up after ${this.timeoutSeconds} s of waiting for ${title}: ${obstacle}`,
          fix,
        });
      }
      if (obstacle !== reported) this.say(`waiting for ${title}: ${obstacle}`);
      reported = obstacle;
      await sleep(POLL_MS);
    }
  }
}

function objectsOf(items: readonly Item[]): KubeObject[] {
  return items.map(({ object }) => object);
}

function isEstablished(crd: KubeObject | undefined): boolean {
  const conditions = (getPath(crd, ['status', 'conditions']) ?? []) as readonly { type: string; status: string }[];
  return conditions.some(({ type, status }) => type === 'Established' && status === 'True');
}

/** Every replica runs the latest template and is ready. */
function isRolledOut(workload: KubeObject | undefined): boolean {
  if (!workload) return false;
  const count = (field: string): number => Number(getPath(workload, ['status', field]) ?? 0);
  const wanted = Number(getPath(workload, ['spec', 'replicas']) ?? 1);
  return (
    count('observedGeneration') >= Number(workload.metadata.generation) &&
    ['replicas', 'updatedReplicas', 'readyReplicas'].every((field) => count(field) === wanted)
  );
}

/**
 * kubectl's errors, one line each. It quotes the patch that it sent, and a webhook may quote a value, so both are taken
 * out.
 */
function errorsIn(stderr: string, objects: readonly KubeObject[]): string[] {
  const encoded = objects.filter(isSecret).flatMap(({ data }) => Object.values(isRecord(data) ? data : {}).map(String));
  const values = [...encoded, ...encoded.map((value) => Buffer.from(value, 'base64').toString())].filter(
    ({ length }) => length > 3,
  );
  const text = values.reduce(
    (rest, value) => rest.replaceAll(value, MASK),
    stderr.replace(/error when applying patch:\n.*\nto:\n.*\n/g, ''),
  );
  const messages = text.split(
    /\n(?=Error from server|error: |Warning: |The \S+ ".*" is invalid|resource mapping not found|unable to )/,
  );
  return messages
    .filter((message) => message.trim() && !message.startsWith('Warning: '))
    .map((message) => message.trim().replace(/\s*\n\s*/g, ' '));
}
