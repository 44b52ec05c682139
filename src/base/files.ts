import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { InputError, RunError, messageOf } from './errors/finding';

export const MAX_FILE_BYTES = 32 * 1024 * 1024;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Decodes UTF-8, or UTF-16 where a byte order mark says so, as kubectl does. */
export function decodeText(bytes: Uint8Array, file: string): string {
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new InputError({
      place: { file },
      message: `the file is not valid ${encoding.toUpperCase()}`,
      fix: 'save it as UTF-8',
    });
  }
}

/** Reads a file that the user named. */
export function readInputFile(file: string): Buffer {
  try {
    if (statSync(file).size <= MAX_FILE_BYTES) return readFileSync(file);
  } catch (error) {
    const cause =
      errorCode(error) === 'ENOENT' ? 'there is no such file' : `the file cannot be read (${errorCode(error)})`;
    throw new RunError({ place: { file }, message: cause, fix: 'check the path' });
  }
  throw new InputError({
    place: { file },
    message: `the file is larger than the limit of ${MAX_FILE_BYTES >> 20} MiB`,
    fix: 'split it',
  });
}

export function readTextFile(file: string): string {
  return decodeText(readInputFile(file), file);
}

export function readIfPresent(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw new RunError({
      place: { file },
      message: `the file cannot be read (${errorCode(error)})`,
      fix: 'check its type and permissions',
    });
  }
}

/** Replaces a file in one step, so that a crash or a full disk leaves the old one. */
export function writeFileAtomically(file: string, content: string | Uint8Array, mode = 0o644): void {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    const descriptor = openSync(draft, 'w', mode);
    try {
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw writeFailure(file, error);
  }
}

export function writeFailure(file: string, error: unknown): RunError {
  const fix =
    errorCode(error) === 'ENOSPC' ? 'free some disk space and run again' : 'check its permissions and run again';
  return new RunError({
    place: { file },
    message: `could not be written, and is as it was (${messageOf(error)})`,
    fix,
  });
}

/** Creates a folder that only its owner can open and that git ignores, whatever the project's own .gitignore says. */
export function ensurePrivateFolder(folder: string): string {
  const ignore = join(folder, '.gitignore');
  if (existsSync(ignore)) return folder;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileAtomically(ignore, '*\n');
  return folder;
}
