// TypeScript's native compiler, in a process of its own.

import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { RunError } from '../../base/errors/finding';
import { BUNDLE } from '../../base/package';

const TIME_LIMIT_MS = 120_000;
/** One core is the synth's. The diagnostics come last, and so mark the end. */
const FLAGS = ['--singleThreaded', '--pretty', 'false', '--listFiles', '--diagnostics'];
const LAST_LINE = /^Total time:.*\n/m;
const TURN_OFF = 'set "noCheck": true in tsconfig.json to go without the type check';

/**
 * `synth()` is synchronous, so no event can tell us that the compiler is done.
 * It prints into a file, which we watch.
 */
export class Compilation {
  readonly folder = mkdtempSync(join(tmpdir(), 'argosmith-tsc-'));
  private readonly child: ChildProcess;

  constructor(config: string) {
    writeFileSync(join(this.folder, 'tsconfig.json'), config);
    const streams = ['out', 'err'].map((name) => openSync(join(this.folder, name), 'w'));
    this.child = spawn(compilerPath(), ['--project', '.', ...FLAGS], {
      cwd: this.folder,
      stdio: ['ignore', ...streams],
      // It ends before it has made much garbage.
      env: { ...process.env, GOGC: '1000' },
    });
    this.child.on('error', () => undefined).unref();
    streams.forEach((stream) => closeSync(stream));
    process.once('exit', this.stop);
  }

  /** Waits for the errors, and the list of the files that were read. */
  output(): string {
    const pause = new Int32Array(new SharedArrayBuffer(4));
    for (const deadline = Date.now() + TIME_LIMIT_MS; this.child.pid && Date.now() < deadline;) {
      const [out, err] = ['out', 'err'].map((name) => readFileSync(join(this.folder, name), 'utf8'));
      if (LAST_LINE.test(out)) return out;
      if (err) throw new RunError({ message: `the TypeScript compiler failed: ${err.split('\n')[0]}`, fix: TURN_OFF });
      Atomics.wait(pause, 0, 0, 1);
    }
    const cause = this.child.pid ? `took more than ${TIME_LIMIT_MS / 1000} s` : 'could not be started';
    throw new RunError({ message: `the TypeScript compiler ${cause}`, fix: `run again, or ${TURN_OFF}` });
  }

  readonly stop = (): void => {
    process.off('exit', this.stop);
    this.child.kill();
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  };
}

/** The package's own `tsc` is a Node script that starts this program, and so takes twice as long. */
function compilerPath(): string {
  const name = `@typescript/typescript-${process.platform}-${process.arch}`;
  try {
    const typescript = createRequire(BUNDLE).resolve('typescript/package.json');
    const folder = dirname(createRequire(typescript).resolve(`${name}/package.json`));
    return join(folder, 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc');
  } catch {
    throw new RunError({
      message: `the TypeScript compiler, ${name}, is not installed`,
      fix: `run npm install without --omit=optional, or ${TURN_OFF}`,
    });
  }
}
