import { isError } from '../../base/errors/finding';
import type { Program } from '../../model/program';
import type { TypeCheck } from '../type-check/type-check';

/** Runs `work` on a program that must pass the type check too. Our own errors come first, so that none is told twice. */
export function withTypes<T>(program: Program, typeCheck: TypeCheck, work: (program: Program) => T): T {
  return work({ ...program, review: (_clusters, findings) => (findings.some(isError) ? [] : typeCheck.findings()) });
}
