// Synchronous work on every core. cdk8s's `synth()` cannot await, so this thread takes its share and then blocks.

import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { MessageChannel, Worker, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import { ArgosmithError, InputError, RunError, type Finding } from './errors/finding';
import { TASKS_BUNDLE } from './package';

/** Work from plain data to plain data, which may be done twice without harm. List it in src/synth/thread.ts. */
export interface Task<Input, Output> {
  readonly name: string;
  /** Called once for each thread and batch, so the function that it gives may keep what it has learnt. */
  start(): (input: Input) => Output;
}

/** Gives the output for one input, or throws what the task threw. */
export type Result<Output> = () => Output;

/** Told every few seconds which inputs are unfinished. */
export type Progress = (unfinished: readonly number[], seconds: number) => void;

interface Batch {
  readonly task: string;
  readonly inputs: SharedArrayBuffer;
  /** At `NEXT` the first input that no thread has taken, and at `REPLIES` how many were answered. */
  readonly counters: Int32Array;
}

type Reply =
  | { readonly output: unknown }
  | { readonly findings: readonly Finding[]; readonly exitCode: number }
  | { readonly error: unknown };

const [NEXT, REPLIES] = [0, 1];
/** Each thread costs memory, and compiles its code anew. */
const MAX_THREADS = 8;
const PROGRESS_MS = 3000;
/** A thread that dies cannot say so. After this long without an answer, what is unfinished is done here. */
const PATIENCE_MS = { computing: 60_000, downloading: 15 * 60_000 };

export class Threads {
  private readonly workers: { readonly worker: Worker; readonly port: MessagePort }[] = [];

  /** Inputs are started in order, so put the slowest first. One alone starts no thread. */
  map<Input, Output>(task: Task<Input, Output>, inputs: readonly Input[]): Result<Output>[] {
    return this.run(task, inputs, Math.min(inputs.length, availableParallelism(), MAX_THREADS) - 1);
  }

  /** For work that waits for the network. This thread only reports. */
  mapWithProgress<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    progress: Progress,
  ): Result<Output>[] {
    return this.run(task, inputs, Math.min(inputs.length, MAX_THREADS / 2), progress);
  }

  close(): void {
    for (const { worker } of this.workers.splice(0)) void worker.terminate();
  }

  private run<Input, Output>(
    task: Task<Input, Output>,
    inputs: readonly Input[],
    helpers: number,
    progress?: Progress,
  ): Result<Output>[] {
    const counters = new Int32Array(new SharedArrayBuffer(2 * Int32Array.BYTES_PER_ELEMENT));
    if (helpers > 0) this.post({ task: task.name, inputs: shared(serialize(inputs)), counters }, helpers);
    const work = task.start();
    const replies = new Map<number, Reply>();
    const doHere = (index: number): unknown => replies.set(index, replyTo(work, inputs[index]));
    const takeShare = (): void => {
      for (const index of claims(counters, inputs.length)) doHere(index);
    };
    if (!progress) takeShare();

    const unfinished = (): number[] => [...inputs.keys()].filter((index) => !replies.has(index));
    const patience = progress ? PATIENCE_MS.downloading : PATIENCE_MS.computing;
    const started = Date.now();
    for (let silence = 0; silence < patience;) {
      const seen = Atomics.load(counters, REPLIES);
      for (const [index, reply] of this.received()) replies.set(index, reply);
      if (replies.size === inputs.length) break;
      silence = Atomics.wait(counters, REPLIES, seen, PROGRESS_MS) === 'timed-out' ? silence + PROGRESS_MS : 0;
      // No thread has started, and none may ever.
      if (silence > 0 && Atomics.load(counters, NEXT) === 0) takeShare();
      else if (silence > 0) progress?.(unfinished(), Math.round((Date.now() - started) / 1000));
    }
    if (replies.size < inputs.length) this.close();
    unfinished().forEach(doHere);
    return inputs.map((_input, index) => () => outputOf(replies.get(index) as Reply) as Output);
  }

  private post(batch: Batch, count: number): void {
    while (this.workers.length < count) this.workers.push(startWorker());
    for (const { port } of this.workers.slice(0, count)) port.postMessage(batch);
  }

  private *received(): Generator<[number, Reply]> {
    for (const { port } of this.workers) {
      for (let next = receiveMessageOnPort(port); next; next = receiveMessageOnPort(port))
        yield deserialize(next.message as Uint8Array) as [number, Reply];
    }
  }
}

export function withThreads<T>(work: (threads: Threads) => T): T {
  const threads = new Threads();
  try {
    return work(threads);
  } finally {
    threads.close();
  }
}

/** The other end. */
export function serve(port: MessagePort, tasks: readonly Task<never, unknown>[]): void {
  port.on('message', ({ task, inputs: bytes, counters }: Batch) => {
    const inputs = deserialize(Buffer.from(bytes)) as never[];
    const work = tasks.find(({ name }) => name === task)?.start();
    if (!work) return;
    for (const index of claims(counters, inputs.length)) {
      const reply = serialize([index, replyTo(work, inputs[index])]);
      port.postMessage(reply);
      Atomics.add(counters, REPLIES, 1);
      Atomics.notify(counters, REPLIES);
    }
  });
}

function startWorker(): { worker: Worker; port: MessagePort } {
  const { port1: port, port2 } = new MessageChannel();
  const worker = new Worker(join(dirname(TASKS_BUNDLE), 'thread.js'), {
    workerData: port2,
    transferList: [port2],
    // On Windows the name may be Path, and only the main thread ignores its case.
    env: { ...process.env, PATH: process.env.PATH },
    execArgv: [],
  });
  worker.on('error', () => undefined).unref();
  return { worker, port };
}

function* claims(counters: Int32Array, count: number): Generator<number> {
  for (let index = Atomics.add(counters, NEXT, 1); index < count; index = Atomics.add(counters, NEXT, 1)) yield index;
}

function shared(bytes: Uint8Array): SharedArrayBuffer {
  const memory = new SharedArrayBuffer(bytes.length);
  new Uint8Array(memory).set(bytes);
  return memory;
}

function replyTo<Input>(work: (input: Input) => unknown, input: Input): Reply {
  try {
    return { output: work(input) };
  } catch (error) {
    return error instanceof ArgosmithError ? { findings: error.findings, exitCode: error.exitCode } : { error };
  }
}

function outputOf(reply: Reply): unknown {
  if ('output' in reply) return reply.output;
  throw 'error' in reply ? reply.error : new (reply.exitCode === 1 ? InputError : RunError)(reply.findings);
}
