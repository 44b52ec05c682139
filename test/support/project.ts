import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parseManifests } from '../../src/model/manifests';
import { REPO, readTree, tempFolder, writeFiles } from './files';
import { mustRun, run } from './programs';

export const CLI = join(REPO, 'bin/argosmith.js');

/** A user's project in a temp folder, with this checkout installed and a home folder of its own. */
export function createProject(files = {}) {
  const dir = tempFolder({ '.gitignore': 'node_modules\n', ...files });
  const home = tempFolder();
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: join(home, '.config'),
    XDG_CACHE_HOME: join(home, '.cache'),
    KUBECONFIG: join(home, 'no-kubeconfig'),
    SOPS_AGE_KEY: undefined,
    SOPS_AGE_KEY_FILE: undefined,
    GITHUB_ACTIONS: undefined,
    FORCE_COLOR: undefined,
  };
  mkdirSync(join(dir, 'node_modules'), { recursive: true });
  symlinkSync(REPO, join(dir, 'node_modules/argosmith'));
  for (const name of ['cdk8s', 'constructs', 'cdk8s-plus-28'])
    symlinkSync(join(REPO, 'node_modules', name), join(dir, 'node_modules', name));

  const options = (extra) => ({ cwd: dir, ...extra, env: { ...env, ...extra.env } });
  return {
    dir,
    env,
    path: (...parts) => join(dir, ...parts),
    write: (more) => writeFiles(dir, more),
    /** Runs the built command and gives status, stdout, stderr and output. */
    cli: (args, extra = {}) => run(process.execPath, [CLI, ...args], options(extra)),
    /** Runs `argosmith synth`, which must succeed. */
    synth: (args = [], extra = {}) => mustRun(process.execPath, [CLI, 'synth', ...args], options(extra)),
    git: (...args) =>
      mustRun('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], options({})),
    dist: () => readTree(join(dir, 'dist')),
    objects: () => objectsIn(readTree(join(dir, 'dist'))),
  };
}

/** The objects in files given as text by path. */
export function objectsIn(tree) {
  return Object.entries(tree)
    .filter(([path]) => /\.ya?ml$/.test(path))
    .flatMap(([path, text]) => parseManifests(text, path).map(({ object }) => object));
}

/** A main.ts with `app` defined and every public name in scope. */
export function mainTs(body, appProps = '') {
  const names = Object.keys(require(join(REPO, 'lib/index.js')))
    .filter((name) => /^[A-Z]/.test(name))
    .join(', ');
  return `import { ApiObject, Chart } from 'cdk8s';\nimport { ${names} } from 'argosmith';\nconst app = new GitOpsApp(${appProps});\n${body}\napp.synth();\n`;
}
