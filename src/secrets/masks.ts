// A mask must arrive, unchanged, in the content of a Secret that stays private.

import { resolve } from 'node:path';
import { formatPath, mapLeaves, type FieldPath } from '../base/data';
import type { Finding } from '../base/errors/finding';
import { readTextFile } from '../base/files';
import { gitStatusOf } from '../base/git';
import { toJsonText } from '../base/json';
import type { Workspace } from '../base/workspace';
import { holdsSecrets, type PlannedFile } from '../model/files';
import { masksOf } from '../model/masks';
import { errorIn, isCrd, isSecret } from '../model/object';
import { inJsonParts } from '../model/parts';
import type { Program } from '../model/program';
import { TOKENS, hasTokenTrace } from '../model/tokens';
import { contentOf, secretsIn } from './content';

/** A stored spec was made where no token goes. */
const tracesIn = inJsonParts(hasTokenTrace, () => false);
const AS_IT_IS = 'use the SecretValue as it is, or its urlEncoded(), base64() or bcrypt()';

/** Tokens outside the content of a Secret that stays private, and tokens that were mangled inside one. */
export function misplacedTokens(file: PlannedFile): Finding[] {
  return file.resources.flatMap((resource) => {
    const { object } = resource;
    const exposed = holdsSecrets(file) ? { ...object, data: undefined, stringData: undefined } : object;
    const found: { path: FieldPath; text: string }[] = [];
    if (tracesIn(exposed).includes(true))
      mapLeaves(
        exposed,
        (leaf, path) => hasTokenTrace(`${leaf} ${path.at(-1)}`) && found.push({ path, text: `${leaf}` }),
      );
    const misplaced = found.map(({ path, text }) => {
      const name = secretsIn(text)[0]?.roots[0]?.origin?.name;
      const message = `${formatPath(path)} holds a SecretValue, which may only end up in a Secret's data`;
      const fix = 'put it into a Secret that is not committed in the clear, and refer to that, with secretKeyRef say';
      return errorIn(resource, name ? `${message}: ${name}` : message, fix, path);
    });
    const mangled = [...(holdsSecrets(file) ? contentOf(object) : [])]
      .filter(([, bytes]) => hasTokenTrace(bytes.replace(TOKENS, '')))
      .map(([key]) => errorIn(resource, `key ${key} holds a SecretValue that was encoded or changed`, AS_IT_IS));
    return [...misplaced, ...mangled];
  });
}

/**
 * The masks that the user's code was handed and that no object or release holds: it hashed, cut or dropped them.
 * Call it before the sources stage, since a patch may replace one, and the result after it, since a patch may add one.
 */
export function watchArrivals(program: Program): () => Finding[] {
  const charts = program.clusters.flatMap((cluster) => cluster.charts);
  const before = charts.flatMap(({ unit }) => unit.resources);
  return () => {
    const waiting = new Map(program.isWhole ? masksOf(program.workspace) : []);
    if (waiting.size === 0) return [];
    const objects = [...before, ...charts.flatMap(({ unit }) => unit.resources)].map(({ object }) => object);
    const texts = [
      ...objects.filter(isSecret).flatMap((secret) => [...contentOf(secret).values()]),
      ...objects.filter((object) => !isCrd(object)).map(toJsonText),
      ...charts.map(({ release }) => toJsonText([release?.user.values, release?.ownValues])),
    ];
    for (const text of texts) for (const [, id] of text.matchAll(TOKENS)) waiting.delete(Number(id));
    const message = 'the mask of a SecretValue was made here and reached no Secret: it was hashed, cut or left unused';
    const places = new Map([...waiting.values()].map((place) => [`${place.file}:${place.line}`, place]));
    return [...places.values()].map((place) => ({ severity: 'error', place, message, fix: AS_IT_IS }));
  };
}

/** The files of `SecretValue.fromFile` that git would take. A certificate without its key is no secret. */
export function exposedFiles(files: readonly PlannedFile[], workspace: Workspace): Finding[] {
  const texts = files.filter(holdsSecrets).flatMap(({ resources }) => [...contentOf(resources[0].object).values()]);
  const paths = texts.flatMap(secretsIn).flatMap(({ roots }) => roots.flatMap(({ origin }) => origin?.file ?? []));
  const isPublic = (file: string): boolean =>
    /^(?:\s*-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----)+\s*$/.test(
      readTextFile(resolve(workspace.rootDir, file)),
    );
  return [...new Set(paths)]
    .filter((file) => gitStatusOf(workspace, file) === 'taken' && !isPublic(file))
    .map((file) => ({
      severity: 'error',
      place: { file },
      message: 'this file holds a secret, and git would take it',
      fix: `add it to .gitignore; if it was ever committed, also run git rm --cached ${file}, and replace the value`,
    }));
}
