import { userFrame } from '../base/errors/call-site';
import { ArgosmithError, RunError, messageOf } from '../base/errors/finding';
import { formatFindings } from '../base/errors/format';
import { errorCode } from '../base/files';
import { CRDS_FOLDER } from './types/folders';

/** Any error as findings. One that main.ts threw gets its line. */
export function asFailure(error: unknown): ArgosmithError {
  if (error instanceof ArgosmithError) return error;
  const place = userFrame((error as Error | undefined)?.stack);
  const message = messageOf(error);
  if (errorCode(error) === 'MODULE_NOT_FOUND') {
    const [cause] = message.split('\n');
    const fix = `check the path, or run ${cause.includes(CRDS_FOLDER) ? 'argosmith types' : 'npm install'}`;
    return new RunError({ place, message: cause, fix });
  }
  return new RunError({
    place,
    message,
    fix: place ? 'correct the program' : 'run with ARGOSMITH_DEBUG=1 to see where this arose',
  });
}

/** Prints an error without a stack trace, and gives the exit code. */
export function reportFailure(error: unknown): number {
  const { findings, exitCode } = asFailure(error);
  process.stderr.write(formatFindings(findings, process.stderr));
  if (process.env.ARGOSMITH_DEBUG) console.error(error);
  return exitCode;
}
