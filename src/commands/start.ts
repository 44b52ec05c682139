// The command's entry.
// Loading code would be half of a short run, so this loads the bundle with less work than `require`.

import { readFileSync, statSync } from 'node:fs';
import Module, { createRequire } from 'node:module';
import { dirname, sep } from 'node:path';
import { Script } from 'node:vm';
import { Cache } from '../base/cache';
import { BUNDLE, PACKAGE_DIR } from '../base/package';
import { workspaceAt } from '../base/workspace';
import type * as library from '../index';

export function start(args: readonly string[]): void {
  deferYamlOfCdk8s();
  const cache = new Cache(workspaceAt(PACKAGE_DIR), 'bytecode');
  const { size, mtimeMs } = statSync(BUNDLE);
  // The build keeps the bundle to ASCII, which needs no decoding.
  const source = readFileSync(BUNDLE, 'latin1');
  // Bytecode holds the path of its file, which stack traces then show.
  const key = `${process.version} ${process.arch} ${BUNDLE} ${size} ${Math.floor(mtimeMs / 1000)}`;
  const cachedData = cache.get(key);
  const script = new Script(Module.wrap(source), { filename: BUNDLE, cachedData });
  // Only now does V8 hold the bytecode of the functions that a synth needs.
  if (args[0] === 'synth' && (!cachedData || script.cachedDataRejected))
    process.once('exit', (status) => status === 0 && cache.set(key, script.createCachedData()));

  const bundle = Object.assign(new Module(BUNDLE), { filename: BUNDLE, loaded: true });
  require.cache[BUNDLE] = bundle;
  script.runInThisContext()(bundle.exports, createRequire(BUNDLE), bundle, BUNDLE, dirname(BUNDLE));
  void (bundle.exports as typeof library).runCli(args);
}

/** The `yaml` package is most of cdk8s's time to load, and only its `Yaml` class uses it. */
function deferYamlOfCdk8s(): void {
  const { require: load } = Module.prototype;
  Module.prototype.require = function (this: Module, id: string): unknown {
    if (id !== 'yaml' || !this.filename?.endsWith(`${sep}cdk8s${sep}lib${sep}yaml.js`)) return load.call(this, id);
    Module.prototype.require = load;
    return new Proxy({}, { get: (_target, name) => name === '__esModule' || load.call(this, id)[name] });
  };
}
