// `argosmith types` runs main.ts, which may import the very modules that are missing or broken.
// So it loads none of them.

import Module from 'node:module';
import { basename, join, sep } from 'node:path';
import { ApiObject } from 'cdk8s';
import type { Construct } from 'constructs';
import { CRDS_FOLDER } from './folders';

/** Puts a module that has every class in the place of one under imports/crds/, and gives its file. */
export function standInForCrds(path: string, rootDir: string): string | undefined {
  if (!path.startsWith(join(rootDir, CRDS_FOLDER) + sep)) return undefined;
  const base = path.replace(/\.[jt]s$/, '');
  const classOf = (kind: string): unknown =>
    class extends ApiObject {
      constructor(scope: Construct, id: string, props: object) {
        super(scope, id, { ...props, apiVersion: `${basename(base)}/v1`, kind });
      }
    };
  // As a prototype, it outlasts the copy that `import * as` makes.
  const classes = new Proxy(
    {},
    { get: (_target, name) => (/^[A-Z]\w*$/.test(String(name)) ? classOf(String(name)) : undefined) },
  );
  const file = `${base}.ts`;
  require.cache[file] ??= Object.assign(new Module(file), { exports: Object.create(classes), loaded: true });
  return file;
}
