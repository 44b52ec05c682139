import { colorsFor } from '../system/terminal';
import { formatPlace, type Finding } from './finding';

/** Findings as text for `stream`, each with place, cause and fix. */
export function formatFindings(findings: readonly Finding[], stream: NodeJS.WriteStream): string {
  const { red, yellow, dim } = colorsFor(stream);
  const paint = { error: red, warning: yellow, note: dim };
  return findings
    .map(({ severity, place, subject, message, fix }) => {
      const head = [paint[severity](severity), place && formatPlace(place), subject ? `${subject}: ${message}` : message].filter(Boolean).join('  ');
      return `${head}\n${fix ? `${' '.repeat(severity.length + 2)}${fix}\n` : ''}`;
    })
    .join('');
}
