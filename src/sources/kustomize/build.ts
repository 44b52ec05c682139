// The objects of staged kustomizations.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { EncryptedCache } from '../../base/encrypted-cache';
import { InputError, RunError, withContext } from '../../base/errors/finding';
import { writeFailure } from '../../base/files';
import { sha256OfFiles } from '../../base/hash';
import { toJsonText } from '../../base/json';
import type { ProgramRun } from '../../base/programs';
import type { Workspace } from '../../base/workspace';
import { parseYaml } from '../../base/yaml/read';
import { toYaml } from '../../base/yaml/write';
import type { KustomizationRequest } from '../../model/kustomization';
import type { Resource } from '../../model/object';
import type { ReleaseRequest } from '../../model/release';
import { explainFailure } from './failure';
import { objectsFor } from './helm-charts';
import { findKustomize, type Kustomize } from './program';
import { resourcesOf } from './resources';
import type { Stage } from './stage';

/** All that one request reads. */
export interface Plan {
  readonly request: KustomizationRequest;
  /** The first is the one that the request names. */
  readonly stages: readonly Stage[];
}

/** By path: bytes, or YAML documents. */
type Input = ReadonlyMap<string, Buffer | readonly unknown[]>;

interface Build {
  /** The identity of the kustomize that made it. */
  readonly program: string;
  readonly documents: readonly unknown[];
}

/** `rendered` holds the objects of their `helmCharts`. */
export function buildAll(
  plans: readonly Plan[],
  workspace: Workspace,
  rendered: ReadonlyMap<ReleaseRequest, readonly Resource[]> = new Map(),
): Resource[][] {
  if (plans.length === 0) return [];
  const cache = new EncryptedCache<Build>(workspace, 'kustomize');
  const kustomize = findKustomize();
  const jobs = plans.map((plan) => {
    const input = inputOf(plan, rendered);
    const key = keyOf(input);
    const known = cache.get(key);
    const isUsable = known && (!kustomize || known.program === kustomize.identity);
    return { plan, input, key, documents: isUsable ? known.documents : undefined };
  });

  const due = jobs.filter(({ documents }) => !documents);
  if (due.length > 0) {
    if (!kustomize) throw noProgram(due[0].plan.request);
    const failures = run(kustomize, due).flatMap(({ ok, stdout, stderr, stoppedBy }, index) => {
      const job = due[index];
      const { subject, locate } = job.plan.request;
      if (stoppedBy) {
        const message = `kustomize could not run to its end (${stoppedBy})`;
        throw new RunError({ subject, place: locate(), message, fix: 'run again, or split the kustomization' });
      }
      if (!ok) return [{ ...explainFailure(stderr, job.plan.stages), subject }];
      const documents = withContext(subject, locate, () => parseYaml(stdout.toString(), "kustomize's output"));
      job.documents = documents.map(({ value }) => value);
      cache.set(job.key, { program: kustomize.identity, documents: job.documents });
      return [];
    });
    if (failures.length > 0) throw new InputError(failures);
  }
  return jobs.map(({ plan, documents = [] }) => resourcesOf(documents, plan, workspace));
}

function inputOf({ stages }: Plan, rendered: ReadonlyMap<ReleaseRequest, readonly Resource[]>): Input {
  return new Map(
    stages.flatMap(({ id, files, charts }) => [
      ...[...files].map(([name, { content }]) => [`${id}/${name}`, content] as const),
      ...charts.map((chart) => [`${id}/${chart.file}`, objectsFor(chart, rendered.get(chart.release) ?? [])] as const),
    ]),
  );
}

function keyOf(input: Input): string {
  return sha256OfFiles(
    [...input].map(([path, content]) => [path, Buffer.isBuffer(content) ? content : Buffer.from(toJsonText(content))]),
  );
}

function run(kustomize: Kustomize, jobs: readonly { plan: Plan; input: Input }[]): ProgramRun[] {
  let scratch: string | undefined;
  try {
    const parent = (scratch = mkdtempSync(join(tmpdir(), 'argosmith-')));
    const folders = jobs.map(({ plan, input }, index) => {
      for (const [path, content] of input) write(join(parent, String(index), path), content);
      return join(parent, String(index), plan.stages[0].id);
    });
    return kustomize.build(folders);
  } catch (error) {
    throw error instanceof RunError ? error : writeFailure(tmpdir(), error);
  } finally {
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}

function write(file: string, content: Buffer | readonly unknown[]): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, Buffer.isBuffer(content) ? content : content.map((item) => toYaml(item)).join('---\n'));
}

function noProgram({ subject, locate }: KustomizationRequest): RunError {
  return new RunError({
    subject,
    place: locate(),
    message: 'this chart needs kustomize or kubectl, and neither is on PATH',
    fix: 'install one: https://kubectl.docs.kubernetes.io/installation/kustomize/',
  });
}
