import { ArgosmithError } from '../../base/errors/finding';

/** Something that cannot be adopted as it runs, and so stays as it is. The message is the reason. */
export class Unconvertible extends Error {}

/** Our own errors never quote a value. Any other is a bug, and is thrown on. */
export function reasonOf(error: unknown): string {
  if (error instanceof Unconvertible) return error.message;
  if (error instanceof ArgosmithError) return error.findings[0].message;
  throw error;
}
