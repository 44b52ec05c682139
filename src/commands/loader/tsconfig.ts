import { getTsconfig, type TsConfigResult } from 'get-tsconfig';
import { RunError, messageOf } from '../../base/errors/finding';

/** The tsconfig.json that an editor would take for a file in `folder`, with what it extends. */
export function tsconfigFor(folder: string): TsConfigResult | undefined {
  try {
    return getTsconfig(folder) ?? undefined;
  } catch (error) {
    throw new RunError({
      message: `tsconfig.json cannot be read: ${messageOf(error)}`,
      fix: 'correct it, or run npm install if it extends a package',
    });
  }
}
