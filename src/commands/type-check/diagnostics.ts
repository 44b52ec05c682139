// What the compiler prints, as findings.

import { readFileSync } from 'node:fs';
import { isAbsolute, resolve, sep } from 'node:path';
import type { Finding } from '../../base/errors/finding';

const DIAGNOSTIC = /^(?:(.+)\((\d+),\d+\): )?error TS(\d+): (.*(?:\n +.*)*)/gm;
const STRING = /"(?:\\.|[^"\\\n])*(?:"|$)/gm;

/** A module without declarations counts as `any`. If it is missing altogether, running the program says so. */
const UNTYPED_MODULE = [2307, 7016];
/** The user's own options may find an error there that ours do not. */
const UNUSED_EXPECT_ERROR = 2578;
const UNKNOWN_NAME = [2304, 2339, 2503, 2552, 2580, 2584, 2591, 2868];
const UNKNOWN_OR_MISSING_PROP = [2353, 2561, 2739, 2741];

export interface Report {
  readonly findings: readonly Finding[];
  /** Every file of the program. */
  readonly files: readonly string[];
}

/** `folder` is where the compiler ran. Without Node's types, the names that Node defines cannot be told from typos. */
export function readReport(output: string, folder: string, hasNodeTypes: boolean): Report {
  const files = output
    .replace(DIAGNOSTIC, '')
    .split(/\r?\n/)
    .filter((line) => isAbsolute(line));
  const findings = [...output.matchAll(DIAGNOSTIC)].flatMap(([, path, line, digits, text]): Finding[] => {
    const [code, file] = [Number(digits), path && resolve(folder, path)];
    if (file?.includes(`${sep}node_modules${sep}`) || UNTYPED_MODULE.includes(code)) return [];
    if (code === UNUSED_EXPECT_ERROR) return [];
    if (!hasNodeTypes && UNKNOWN_NAME.includes(code) && /^Cannot find name|'ImportMeta'/.test(text)) return [];
    if (UNKNOWN_OR_MISSING_PROP.includes(code) && isAboutImportedClass(text, files)) return [];
    return [{ severity: 'error', place: file ? { file, line: Number(line) } : undefined, ...explain(text, code) }];
  });
  return { findings, files };
}

function explain(text: string, code: number): Pick<Finding, 'message' | 'fix' | 'rule'> {
  const lines = text.split('\n').map((line) => line.trim());
  // A chain of reasons ends with the one that matters.
  const reason = lines.length > 1 ? `${lines[0]} ${lines.at(-1)}` : lines[0];
  const [, cause, guess] = /^(.*?)(?: Did you mean (?:to write )?'(.*)'\?)?$/s.exec(reason) as string[];
  return {
    rule: `TS${code}`,
    message: withoutTexts(
      cause.replace('Object literal may only specify known properties, ', '').replace(/^(and|but) /, ''),
    ),
    fix: guess ? `did you mean ${guess}?` : 'correct it; if the type is wrong, put // @ts-expect-error above the line',
  };
}

/** The compiler quotes the user's strings, which may be passwords. The choices of a union and modules' names stay. */
function withoutTexts(message: string): string {
  return message.replace(STRING, (text: string, at: number) =>
    message.startsWith(' | ', at + text.length) || /( \| |[Mm]odule '|import\()$/.test(message.slice(0, at))
      ? text
      : '"..."',
  );
}

/**
 * Classes from `cdk8s import` respell fields.
 * We take upstream's spelling too, and check the object against its schema.
 */
function isAboutImportedClass(text: string, files: readonly string[]): boolean {
  const name = /(?:in|from) type '(\w+)'/.exec(text)?.[1];
  const converts = (file: string): boolean => readFileSync(file, 'utf8').includes(`function toJson_${name}(`);
  return name !== undefined && files.some(converts);
}
