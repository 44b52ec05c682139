// The kubectl program, bound to one context. Objects go to it on standard input only.

import { spawnSync } from 'node:child_process';
import { RunError } from '../../base/errors/finding';
import { errorCode } from '../../base/files';
import { groupKindOf, identityOf, type KubeObject } from '../../model/object';

export interface KubectlResult {
  readonly ok: boolean;
  readonly stdout: string;
  readonly stderr: string;
}

export function runKubectl(args: readonly string[], input?: string): KubectlResult {
  const { status, stdout, stderr, error } = spawnSync('kubectl', args, {
    input,
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (errorCode(error) === 'ENOENT')
    throw new RunError({ message: 'kubectl is not installed', fix: 'install it and put it on PATH' });
  return { ok: status === 0, stdout: stdout ?? '', stderr: stderr || (error?.message ?? '') };
}

export class Kubectl {
  /** `flags` name the kubeconfig and the context. */
  constructor(
    readonly context: string,
    readonly server: string,
    readonly flags: readonly string[],
  ) {}

  run(args: readonly string[], input?: string): KubectlResult {
    return runKubectl([...this.flags, '--request-timeout=60s', ...args], input);
  }

  /** The kinds that the cluster serves now, as `groupKindOf` names them. */
  servedKinds(): Set<string> {
    // An aggregated API that is down fails the command, which still lists the others.
    const result = this.run(['api-resources', '--no-headers']);
    const rows = result.stdout
      .split('\n')
      .filter(Boolean)
      .map((line) => line.trim().split(/\s+/).slice(-3));
    if (rows.length === 0) throw this.unreadable(result);
    return new Set(rows.map(([apiVersion, , kind]) => groupKindOf({ apiVersion, kind })));
  }

  /** The live counterparts of objects, by identity. The cluster must serve their kinds. */
  get(objects: readonly KubeObject[]): Map<string, KubeObject> {
    if (objects.length === 0) return new Map();
    const references = objects.map(({ apiVersion, kind, metadata: { name, namespace } }) =>
      JSON.stringify({ apiVersion, kind, metadata: { name, namespace } }),
    );
    return new Map(
      this.read(['--filename=-', '--ignore-not-found'], references.join('\n')).map((object) => [
        identityOf(object),
        object,
      ]),
    );
  }

  /** Every object of a resource, in all namespaces. */
  list(resource: string): KubeObject[] {
    return this.read([resource, '--all-namespaces']);
  }

  private read(args: readonly string[], input?: string): KubeObject[] {
    const result = this.run(['get', ...args, '--output=json'], input);
    if (!result.ok) throw this.unreadable(result);
    if (!result.stdout.trim()) return [];
    const found = JSON.parse(result.stdout) as KubeObject;
    return found.kind === 'List' ? (found.items as KubeObject[]) : [found];
  }

  private unreadable({ stderr }: KubectlResult): RunError {
    const cause = stderr.trim().split('\n').at(-1);
    return new RunError({
      message: `could not read from context ${this.context} (${this.server}): ${cause}`,
      fix: 'check that the cluster is up and that you may read these objects',
    });
  }
}
