// Anyone's YAML as objects. A fault in one document is a finding, and the rest is still read.

import { resolve } from 'node:path';
import { getPath } from '../base/data';
import { InputError, RunError, type Finding } from '../base/errors/finding';
import { MAX_FILE_BYTES, decodeText, readInputFile, readTextFile } from '../base/files';
import { MAX_ALIAS_BYTES } from '../base/yaml/events';
import { parseChunk, splitDocuments, type YamlDocument } from '../base/yaml/read';
import { findManifestFiles, isSopsEncrypted, resourcesIn } from '../model/manifests';
import type { Resource } from '../model/object';

export const STDIN = '<stdin>';

/** As `apiVersion kind`: documents that look like objects, but that a program reads from a file. */
const TOOL_CONFIGURATION =
  /^(?:kustomize\.config\.k8s\.io|skaffold|kind\.x-k8s\.io)\/|^argoproj\.io\/\w+ ConfigManagementPlugin$|^v1 Config$/;

export interface InputFile {
  readonly file: string;
  readonly text: string;
  readonly resources: readonly Resource[];
}

/** What kustomize made of the files. */
export interface Built {
  readonly builds: readonly (readonly Resource[])[];
  readonly findings: readonly Finding[];
  /** Whether a file belongs to a kustomization, and so holds no objects of its own. */
  isPart(file: string): boolean;
}

export interface LintInput extends Pick<Built, 'builds' | 'findings'> {
  readonly files: readonly InputFile[];
}

export async function readLintInput(paths: readonly string[], build: (files: string[]) => Built): Promise<LintInput> {
  const named = new Set(paths.map((path) => resolve(path)));
  const names = new Set(paths.flatMap((path) => (path === '-' ? [STDIN] : findManifestFiles(path, '.'))));
  const { builds, isPart, findings: ofBuilds } = build([...names]);
  const findings = [...ofBuilds];
  const piped = names.has(STDIN) ? await readStandardInput() : undefined;
  const read = (file: string): InputFile => {
    if (file === STDIN) return readFile(file, piped as Buffer, true, findings);
    return isPart(file)
      ? { file, text: readTextFile(file), resources: [] }
      : readFile(file, readInputFile(file), named.has(file), findings);
  };
  const files = [...names].flatMap((file) => collecting(findings, () => [read(file)]));
  const hasObjects =
    builds.some((objects) => objects.length > 0) || files.some(({ resources }) => resources.length > 0);
  if (findings.some(({ severity }) => severity === 'error') || hasObjects) return { files, builds, findings };
  // A `helm template` that failed before the pipe must not pass for a clean result.
  throw new RunError({
    message: `there is no Kubernetes object in ${paths.map((path) => (path === '-' ? 'standard input' : path)).join(', ')}`,
    fix: 'check the path, or the program that writes the input',
  });
}

async function readStandardInput(): Promise<Buffer> {
  const parts: Buffer[] = [];
  let size = 0;
  for await (const part of process.stdin as AsyncIterable<Buffer>) {
    size += part.length;
    if (size > MAX_FILE_BYTES)
      throw new InputError({
        place: { file: STDIN },
        message: `the input is larger than the limit of ${MAX_FILE_BYTES >> 20} MiB`,
        fix: 'split it into files',
      });
    parts.push(part);
  }
  return Buffer.concat(parts);
}

function collecting<T>(findings: Finding[], work: () => T[]): T[] {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    findings.push(...error.findings.map((finding) => ({ ...finding, rule: 'yaml' })));
    return [];
  }
}

/** Folders also hold values files and the like. Only a file that was named has to consist of objects. */
function readFile(file: string, bytes: Buffer, isNamed: boolean, findings: Finding[]): InputFile {
  const text = decodeText(bytes, file);
  const budget = { left: MAX_ALIAS_BYTES };
  if (!isNamed && !/\b(?:apiVersion|kind)\b/.test(text)) return { file, text, resources: [] };
  if (!isNamed && /[/\\]templates[/\\]/.test(file) && text.includes('{{')) {
    findings.push({
      severity: 'note',
      rule: 'yaml',
      place: { file },
      message: 'skipped, as it looks like a Helm template',
      fix: 'pipe `helm template` into `argosmith lint -`',
    });
    return { file, text, resources: [] };
  }
  const documents = splitDocuments(text).flatMap((chunk) =>
    budget.left < 0 ? [] : collecting(findings, () => parseChunk(chunk, file, {}, budget)),
  );
  const objects = documents.filter(
    (document) => !isToolConfiguration(document) && (isNamed || looksLikeObject(document)),
  );
  const resources = objects.flatMap((document) => collecting(findings, () => resourcesIn(document)));
  return {
    file,
    text,
    resources: resources.map((resource) =>
      isSopsEncrypted(resource.object) ? { ...resource, sealed: bytes } : resource,
    ),
  };
}

function looksLikeObject({ value }: YamlDocument): boolean {
  return ['apiVersion', 'kind', 'metadata'].filter((key) => getPath(value, [key]) !== undefined).length >= 2;
}

function isToolConfiguration({ value }: YamlDocument): boolean {
  return TOOL_CONFIGURATION.test(`${getPath(value, ['apiVersion'])} ${getPath(value, ['kind'])}`);
}
