// What the programs of both imports are written with.

import { compareText } from '../../base/data';

/** The import lines for the classes that a program's body makes, and the body. */
export function withImports(classNames: ReadonlySet<string>, statements: readonly string[]): string {
  const body = statements.filter(Boolean).join('\n\n');
  const ours = [...classNames, ...(body.includes('SecretValue.stored(') ? ['SecretValue'] : [])];
  const lines = [
    `import { ${ours
      .filter((name) => name !== 'ApiObject')
      .sort(compareText)
      .join(', ')} } from 'argosmith';`,
    ...(classNames.has('ApiObject') ? ["import { ApiObject } from 'cdk8s';"] : []),
  ];
  return `${lines.join('\n')}\n\n${body}\n`;
}

/** Undefined for a list or map with nothing in it, which main.ts then leaves out. */
export function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.values(value).some((item) => item !== undefined) ? value : undefined;
}
