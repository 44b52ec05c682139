// The other end of `runTask`.

import { buffer } from 'node:stream/consumers';
import { deserialize, serialize } from 'node:v8';
import { ArgosmithError, RunError, messageOf } from '../base/errors/finding';
import type { TaskReply } from '../base/tasks';
import type * as age from '../secrets/age-task';

const TASKS = {
  download: async (urls: string[]) => (await import('../sources/lock/download-task')).downloadTask(urls),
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
