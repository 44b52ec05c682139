// The other end of `runTask`.

import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { ArgosmithError, RunError, messageOf } from '../base/errors/finding';
import type { TaskReply } from '../base/tasks';
import type * as age from '../secrets/age-task';
import type * as helm from '../sources/helm/task';

const TASKS = {
  download: async (urls: string[]) => (await import('../sources/lock/download-task')).downloadTask(urls),
  helm: async (input: Parameters<typeof helm.helmTask>[0]) => (await import('../sources/helm/task')).helmTask(input),
  age: async (input: age.AgeRequest) => (await import('../secrets/age-task')).ageTask(input),
};

async function answer(name: keyof typeof TASKS): Promise<TaskReply> {
  try {
    return { result: await TASKS[name](deserialize(await buffer(process.stdin)) as never) };
  } catch (error) {
    const { findings, exitCode } =
      error instanceof ArgosmithError ? error : new RunError({ message: messageOf(error) });
    return { findings, exitCode };
  }
}

void answer(process.argv[2] as keyof typeof TASKS).then((reply) => process.stdout.write(serialize(reply)));
