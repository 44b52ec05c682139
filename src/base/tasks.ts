import { spawnSync } from 'node:child_process';
import { deserialize, serialize } from 'node:v8';
import { InputError, RunError, type Finding } from './errors/finding';
import { TASKS_BUNDLE } from './package';

export type TaskReply =
  | { readonly result: unknown }
  | { readonly findings: readonly Finding[]; readonly exitCode: number };

/**
 * Runs asynchronous work to its end in a second Node process, because cdk8s's `synth()` is synchronous.
 * `name` is the task's key in src/synth/task-process.ts.
 * Input and result travel through pipes, never through arguments or files. Progress may go to stderr.
 */
export function runTask<Task extends (input: never) => unknown>(
  name: string,
  input: Parameters<Task>[0],
): Awaited<ReturnType<Task>> {
  const child = spawnSync(process.execPath, [TASKS_BUNDLE, name], {
    input: serialize(input),
    stdio: ['pipe', 'pipe', 'inherit'],
    env: process.env,
    maxBuffer: Infinity,
  });
  if (child.status !== 0) {
    throw new RunError({
      message: `the ${name} step stopped (${child.error?.message ?? child.signal ?? `exit ${child.status}`})`,
      fix: 'run again',
    });
  }
  const reply = deserialize(child.stdout) as TaskReply;
  if ('findings' in reply) throw new (reply.exitCode === 1 ? InputError : RunError)(reply.findings);
  return reply.result as Awaited<ReturnType<Task>>;
}
